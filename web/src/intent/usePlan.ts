import { useEffect, useState } from "react";
import type { Draft } from "../api/types";
import { DraftEditor } from "./DraftEditor";
import { type Plan, type Round, roundsOf } from "./plan";

export interface Planning {
  plan: Plan;
  rounds: Round[];
  edit: DraftEditor["edit"];
  editor: DraftEditor;
  /** Nothing may be sent to a model while it is open which text is meant. */
  hasClashes: boolean;
  /** Another window's changes have come in since this page opened. */
  hasNews: boolean;
}

export function usePlan(draft: Draft | undefined, onMade: (id: string) => void): Planning {
  const [editor] = useState(() => DraftEditor.of(draft));
  const { plan, clashes } = editor.editing.use();
  const news = editor.news.use();
  const [oldNews] = useState(news);

  useEffect(() => {
    if (draft) editor.takeUp(draft);
  }, [editor, draft]);

  useEffect(() => {
    editor.onMade = onMade;
    return () => {
      editor.onMade = undefined;
    };
  }, [editor, onMade]);

  useEffect(() => {
    editor.saveQuietly();
    return () => editor.saveQuietly();
  }, [editor]);

  const rounds = roundsOf(draft);
  return { plan, rounds, edit: editor.edit, editor, hasClashes: clashes.length > 0, hasNews: news > oldNews };
}
