import { useMutation, useQuery } from "@tanstack/react-query";
import { useRef, useState } from "react";
import { api, ofDraft, ofJob, ok } from "../api/client";
import { refresh, useModels } from "../api/queries";
import { type Draft, isLive, type Job, type Version } from "../api/types";
import { ask } from "../ask/threads";
import { useWords } from "../i18n";
import { useReportWords } from "../i18n/report";
import { useTray } from "../knowledge/Tray";
import { useKeptText } from "../lib/store";
import { ModelSelect } from "../seats/ModelSelect";
import { useCast } from "../table/cast";
import { useFollowing } from "../table/useFollowing";
import { Composer } from "../ui/Composer";
import { Segmented } from "../ui/fields";
import { ErrorNotice } from "../ui/Notice";
import { Exchanges } from "./Exchanges";
import { useRevising } from "./revising";

type Aim = "ask" | "revise" | "rewrite";

/** What has been asked of the table, and the one box in which to ask it more or have it revise. */
export function FollowUp({ draft, newest }: { draft: Draft; newest: Version }) {
  const { data: job, error } = useQuery({
    queryKey: ["job", "of report", draft.id, newest.revision],
    queryFn: () =>
      newest.jobId
        ? ok(api.GET("/api/roundtable-jobs/{job_id}", ofJob(newest.jobId)))
        : ok(api.POST("/api/roundtable-drafts/{draft_id}/job", ofDraft(draft.id))),
  });
  return job ? <Box draft={draft} job={job} /> : <ErrorNotice error={error} />;
}

function Box({ draft, job }: { draft: Draft; job: Job }) {
  const words = useReportWords();
  const { table, intent } = useWords();
  // They are kept with the words, which would otherwise be sent to another end after a reload.
  const { text: keptAim, setText: setAim } = useKeptText(`aim.${draft.id}`);
  const { text: chosen, setText: setChosen } = useKeptText(`asked.${draft.id}`);
  const aim = (keptAim || "ask") as Aim;
  const [model, setModel] = useState<string | null>(null);
  const exchanges = useRef<HTMLDivElement>(null);
  const { follow } = useFollowing(exchanges, false);
  const tray = useTray(`followUp.${draft.id}`);
  const cast = useCast(job.dispatchChain);
  const revising = useRevising(draft.id);
  const agentId = chosen in job.threadIds ? chosen : job.coordinatorName;
  const asking = useMutation({
    async mutationFn(question: string) {
      await ask(job.threadIds[agentId], question, {
        document_ids: tray.ids.length ? tray.ids : null,
        model_name: model,
      });
      await refresh("threads");
      follow();
    },
  });
  const isModelGone = useModels().data?.every(({ name }) => name !== job.model);
  async function send(text: string) {
    const message = text.trim() ? text : null;
    if (aim === "rewrite") return revising.mutateAsync({ message, model, talk: false });
    await (aim === "ask" ? asking.mutateAsync(text) : revising.mutateAsync({ message, model, documentIds: tray.ids }));
    tray.remove(tray.ids);
  }
  return (
    <>
      <div ref={exchanges} className="flex-1">
        <Exchanges job={job} cast={cast} />
      </div>
      <div hidden={isLive(draft.status)} className="sticky bottom-0 z-20 -mx-4 space-y-2 border-t bg-paper px-4 py-3">
        <div className="flex items-center gap-2">
          <Segmented label={words.aim} value={aim} choices={words.aims} onChange={setAim} />
          {aim === "ask" && (
            <select
              aria-label={words.whom}
              value={agentId}
              onChange={(event) => setChosen(event.target.value)}
              className="field h-9 w-auto min-w-0 max-w-48 flex-1 py-0"
            >
              <option value={job.coordinatorName}>{table.leader}</option>
              {job.dispatchChain.map(({ agentId, name }) => (
                <option key={agentId} value={agentId}>
                  {name}
                </option>
              ))}
            </select>
          )}
          {(isModelGone || draft.step3?.degraded === true) && (
            <ModelSelect
              aria-label={intent.model}
              value={model}
              unset={table.sameModel}
              onChange={setModel}
              className="field h-9 w-auto min-w-0 max-w-48 flex-1 py-0"
            />
          )}
          <p className="min-w-0 flex-1 text-[13px] text-muted leading-snug max-md:hidden">{words.hints[aim]}</p>
        </div>
        <Composer
          name={`followUp.${draft.id}`}
          label={words.box}
          placeholder={words.placeholders[aim]}
          busy={asking.isPending || revising.isPending}
          tray={aim === "rewrite" ? undefined : tray}
          filesSuffice={aim === "revise"}
          onSend={send}
        />
      </div>
    </>
  );
}
