import { api, hasCode, ofDraft, ofJob, ok } from "../api/client";
import type { Bubble, Draft, Position, Source, Status, StopReason, Vote } from "../api/types";

export type Origin = NonNullable<Draft["forkedFrom"]>;

/** The part of a report's JSON export that is compared. */
export interface Conclusion {
  title: string;
  summary: string;
  stopReason: StopReason;
  vote?: Vote | null;
  content: { recommendation: string; reasons: string[] } | null;
  evidence: { sources: Source[]; figures: { text: string; found: boolean }[] } | null;
  seats: { agentId: string; name: string; position: Position | null }[];
  record: unknown[];
}

/** One side of a comparison. */
export interface Side {
  draftId: string;
  status?: Status | null;
  conclusion?: Conclusion;
  /** Where its report is, if its draft has been held again and shows another. */
  reportUrl?: string;
}

export const suppositionsOf = (origin: Origin) => [...(origin.earlierMessages ?? []), origin.message ?? []].flat();

const AS_JSON = { format: "json" as const };

export async function reportOfDraft(id: string) {
  const params = { ...ofDraft(id).params, query: AS_JSON };
  return (await ok(api.GET("/api/roundtable-drafts/{draft_id}/report", { params }))) as unknown as Conclusion;
}

/** The report of an earlier talk is not the conclusion of one that has yet to end. */
export async function readFork({ id, status, step3 }: Draft): Promise<Side> {
  const isDone = step3 && (!status || status === "done");
  return { draftId: id, status, conclusion: isDone ? await reportOfDraft(id) : undefined };
}

/** The talk that was forked, which its draft may have moved on from. Null if it is kept no longer. */
export async function readOriginal({ draftId, jobId }: Origin): Promise<Side | null> {
  const draft = await ok(api.GET("/api/roundtable-drafts/{draft_id}", ofDraft(draftId))).catch((error) =>
    hasCode(error, "not_found") ? null : Promise.reject(error),
  );
  if (!draft) return null;
  const query = { draftId, status: "all" as const, limit: 1000 };
  const jobs = await ok(api.GET("/api/roundtable-jobs", { params: { query } }));
  const forked = jobs.find(({ id }) => id === jobId);
  if (!forked) return keptByDraft(draft, jobId);
  // A retry is a new job on the same threads, and brings the same talk to its end.
  const thread = (job: typeof forked) => job.threadIds[job.coordinatorName];
  const tries = jobs.slice(0, jobs.indexOf(forked) + 1).filter((job) => thread(job) === thread(forked));
  const { id, status } = tries.findLast((job) => job.status === "done") ?? tries[0] ?? forked;
  if (status !== "done") return { draftId, status };
  const params = { ...ofJob(id).params, query: AS_JSON };
  const conclusion = (await ok(api.GET("/api/roundtable-jobs/{job_id}/report", { params }))) as unknown as Conclusion;
  return { draftId, conclusion, reportUrl: id === draft.jobId ? undefined : `/api/roundtable-jobs/${id}/report` };
}

/** Once a job has been cleaned up, its draft has its report only if that is of the dialogues that the job left. */
async function keptByDraft(draft: Draft, jobId: string): Promise<Side | null> {
  const dialogues: Partial<Bubble>[] = Array.isArray(draft.step2?.dialogues) ? draft.step2.dialogues : [];
  if (!draft.step3 || dialogues[0]?.id !== `${jobId}-1`) return null;
  const conclusion = await reportOfDraft(draft.id);
  return conclusion.record.length === dialogues.length ? { draftId: draft.id, conclusion } : null;
}
