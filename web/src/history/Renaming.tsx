import { useMutation } from "@tanstack/react-query";
import { Check } from "lucide-react";
import { type KeyboardEvent, useEffect, useRef, useState } from "react";
import { api, ofDraft, ok, presentDraft, tagOf } from "../api/client";
import { insisting } from "../api/once";
import { refresh } from "../api/queries";
import type { DraftSummary } from "../api/types";
import { useWords } from "../i18n";
import { isComposing, isPlainEnter } from "../lib/keys";
import { keptValue } from "../lib/store";
import { IconButton } from "../ui/Button";
import { Notice } from "../ui/Notice";
import { toast } from "../ui/toasts";

interface Rename {
  title: string;
  /** The title that it is to replace. */
  from: string;
  /** Another window gave it that one meanwhile, so only a deliberate save replaces it. */
  clashes?: boolean;
}

export const unsavedRename = (draftId: string) => keptValue<Rename>(`rename.${draftId}`);

/** Leaving it saves, and Escape does not. Until it is saved, the tab keeps what was typed. */
export function Renaming({ draft, onEnd }: { draft: DraftSummary; onEnd: () => void }) {
  const { history, common } = useWords();
  const kept = unsavedRename(draft.id);
  const [rename, setRename] = useState<Rename>(() => kept.get() ?? { title: draft.title, from: draft.title });
  function keep(next: Rename) {
    kept.set(next);
    setRename(next);
  }
  const saving = useMutation({
    async mutationFn(wanted: Rename) {
      const inTheWay = await insisting(() => store(draft.id, wanted));
      if (inTheWay !== undefined) {
        keep({ title: wanted.title, from: inTheWay, clashes: true });
        toast(history.notRenamed, "bad");
      } else if (kept.get()?.title === wanted.title) kept.forget();
      await refresh("drafts", "draft");
      return inTheWay === undefined;
    },
  });
  const save = () => saving.isPending || saving.mutate(rename, { onSuccess: (isSaved) => isSaved && onEnd() });

  const leave = useRef(() => {});
  leave.current = () => {
    const typed = kept.get();
    if (typed && !typed.clashes && !saving.isPending) saving.mutate(typed);
  };
  useEffect(() => () => leave.current(), []);

  function onKeyDown(event: KeyboardEvent) {
    if (isPlainEnter(event)) save();
    if (event.key !== "Escape" || isComposing(event.nativeEvent)) return;
    kept.forget();
    onEnd();
  }
  return (
    <li className="space-y-1.5 px-1.5 py-2.5">
      <div className="flex items-center gap-1.5">
        <input
          // biome-ignore lint/a11y/noAutofocus: it takes the place of the button that had the focus.
          autoFocus
          data-renaming
          aria-label={history.newTitle}
          maxLength={200}
          value={rename.title}
          onFocus={(event) => event.target.select()}
          onChange={(event) => keep({ ...rename, title: event.target.value })}
          onKeyDown={onKeyDown}
          className="field"
        />
        <IconButton look="primary" icon={Check} label={common.save} busy={saving.isPending} onClick={save} />
      </div>
      {rename.clashes && <Notice tone="warn">{history.renamedMeanwhile(rename.from)}</Notice>}
    </li>
  );
}

/** Gives the other window's title, if one is in the way. A change to any other part of the draft is not. */
async function store(id: string, { title, from }: Rename): Promise<string | undefined> {
  if (title === from) return;
  let present = await ok(api.GET("/api/roundtable-drafts/{draft_id}", ofDraft(id)));
  while (present.title === from) {
    try {
      const request = { ...ofDraft(id), body: { title }, headers: tagOf(present.version) };
      await ok(api.PATCH("/api/roundtable-drafts/{draft_id}", request));
      return;
    } catch (error) {
      present = presentDraft(error);
    }
  }
  return present.title === title.trim() ? undefined : present.title;
}
