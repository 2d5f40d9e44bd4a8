import { useMutation } from "@tanstack/react-query";
import { GitFork, Send } from "lucide-react";
import { useLocation } from "wouter";
import { api, ofJob, ok } from "../api/client";
import { once } from "../api/once";
import { refresh } from "../api/queries";
import { type Draft, isLive } from "../api/types";
import { draftPath } from "../app/paths";
import { useWorksheetWords } from "../i18n/worksheet";
import { useRevising } from "../report/revising";
import { Button } from "../ui/Button";
import type { Changed } from "./Sheet";

const JOB = "/api/roundtable-jobs/{job_id}";

/** The changed values go to a table that still listens as a message, and otherwise start a revision or a fork. */
export function TakeBack({ draft, values, canCompute, onReset }: Changed & { draft: Draft }) {
  const words = useWorksheetWords();
  const [, navigate] = useLocation();
  const { jobId } = draft;
  const listens = isLive(draft.status) && draft.phase !== "report_drawing";
  const request = JSON.stringify(values);
  const sending = useMutation({
    async mutationFn({ id }: { id: string; request: string }) {
      const keyed = (key: string) => ({ ...ofJob(id).params, header: { "idempotency-key": key } });
      if (listens) {
        await once(`values.${id}`, request, (key) =>
          ok(api.POST(`${JOB}/messages`, { params: keyed(key), body: { values } })),
        );
        return;
      }
      const turns = await ok(api.GET(`${JOB}/dialogues`, ofJob(id)));
      const body = { afterTurn: turns.at(-1)?.turn ?? 0, values, attended: true };
      const made = await once(`valuesFork.${id}`, JSON.stringify(body), (key) =>
        ok(api.POST(`${JOB}/fork`, { params: keyed(key), body })),
      );
      onReset();
      navigate(draftPath(made.draftId, 2));
    },
    onSettled: () => refresh("job", "draft", "drafts", "messages"),
  });
  const revising = useRevising(draft.id);
  const isDone = Boolean(draft.step3) && !isLive(draft.status);
  const isSent = listens && sending.isSuccess && sending.variables.request === request;
  return (
    <div className="sticky bottom-0 flex flex-none flex-wrap items-center justify-end gap-x-2 gap-y-1.5 border-t bg-card px-5 py-3">
      <p aria-live="polite" className="flex-1 basis-full text-muted text-xs">
        {isSent ? words.sent : listens ? words.sendHint : isDone ? words.reviseHint : words.forkHint}
      </p>
      <Button look="quiet" onClick={onReset}>
        {words.resetAll}
      </Button>
      {jobId && (
        <Button
          look={isDone ? "plain" : "primary"}
          icon={listens ? Send : GitFork}
          busy={sending.isPending}
          disabled={isSent || !canCompute}
          onClick={() => sending.mutate({ id: jobId, request })}
        >
          {listens ? words.send : words.fork}
        </Button>
      )}
      {isDone && (
        <Button
          look="primary"
          busy={revising.isPending}
          disabled={!canCompute}
          onClick={() => revising.mutate({ values })}
        >
          {words.revise}
        </Button>
      )}
    </div>
  );
}
