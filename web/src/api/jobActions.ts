import { useMutation } from "@tanstack/react-query";
import { api, hasCode, ofJob, ok } from "./client";
import { once } from "./once";
import { refresh } from "./queries";

const JOB = "/api/roundtable-jobs/{job_id}";

function useAction<Given = void>(mutationFn: (given: Given) => Promise<unknown>) {
  return useMutation({ mutationFn, onSettled: () => refresh("job", "draft", "drafts", "messages") });
}

/** Another tab got there first, and its job is the one to watch. */
export function joinRunningJob(error: unknown) {
  if (!hasCode(error, "job_in_progress", "key_reused")) throw error;
}

export function useJobActions(id: string) {
  const job = ofJob(id);
  return {
    answer: useAction((body: { answer: string; questionId: string }) =>
      ok(api.POST(`${JOB}/resume`, { ...job, body })),
    ),
    say: useAction(({ content, documentIds }: { content: string; documentIds?: string[] }) => {
      const body = { content: content.trim() ? content : null, documentIds };
      return once(`message.${id}`, JSON.stringify(body), (key) =>
        ok(api.POST(`${JOB}/messages`, { params: { ...job.params, header: { "idempotency-key": key } }, body })),
      );
    }),
    conclude: useAction(() => ok(api.POST(`${JOB}/conclude`, job))),
    background: useAction(() => ok(api.POST(`${JOB}/background`, job))),
    move: useAction((model: string) => ok(api.POST(`${JOB}/model`, { ...job, body: { model } }))),
    cancel: useAction(() => ok(api.POST(`${JOB}/cancel`, job))),
    retry: useAction((model: string | null) =>
      ok(api.POST(`${JOB}/retry`, { ...job, body: { model } })).catch(joinRunningJob),
    ),
  };
}
