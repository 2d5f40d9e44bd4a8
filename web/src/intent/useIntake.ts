import { useEffect, useState } from "react";
import { api, hasCode, ok } from "../api/client";
import { insisting, isInDoubt, newKey } from "../api/once";
import { refresh } from "../api/queries";
import type { DraftEditor } from "./DraftEditor";
import { roundsOf, toSeats } from "./plan";
import type { Planning } from "./usePlan";

const RETRY_MS = 3000;

/** The call under way is part of the plan, so after a reload it is sent again under its key, and joined. */
export function useIntake({ plan, editor }: Planning) {
  const [error, setError] = useState<unknown>();
  const key = plan.asking?.key;
  useEffect(() => {
    if (!key) return;
    let isWanted = true;
    let timer: number | undefined;
    setError(undefined);
    const attempt = () =>
      call(editor, key).then(
        () => isWanted && setError(undefined),
        (failure) => {
          if (!isWanted) return;
          if (hasCode(failure, "intake_superseded")) void refresh("draft");
          else setError(failure);
          if (isInDoubt(failure)) timer = setTimeout(attempt, RETRY_MS);
          else editor.edit({ asking: null });
        },
      );
    void attempt();
    return () => {
      isWanted = false;
      clearTimeout(timer);
    };
  }, [key, editor]);

  /** With no message, it reads the intent and all answers anew. */
  function send(message: string | null) {
    if (editor.plan.asking || editor.hasClashes) return;
    setError(undefined);
    editor.edit({ asking: { key: newKey(), message } });
  }
  return { send, isPending: Boolean(key), error };
}

async function call(editor: DraftEditor, key: string) {
  const { id } = await editor.catchUp();
  const { asking, intent, answers, model } = editor.plan;
  if (asking?.key !== key) return;
  if (editor.hasClashes) return editor.edit({ asking: null });
  const params = { path: { draft_id: id }, header: { "idempotency-key": key } };
  const body = { message: asking.message ?? intent, model };
  const { ready } = await insisting(() => ok(api.POST("/api/roundtable-drafts/{draft_id}/intake", { params, body })));
  const rounds = roundsOf(await editor.catchUp());
  if (editor.plan.asking?.key !== key) return; // The user has skipped on.
  editor.edit({ asking: null, answersRead: answers });
  if (ready) editor.edit((plan) => toSeats(plan, rounds));
  editor.saveQuietly();
}
