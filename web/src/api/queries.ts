import { keepPreviousData, queryOptions, skipToken, useQuery } from "@tanstack/react-query";
import { language } from "../i18n";
import { api, hasCode, ofDraft, ofJob, ok } from "./client";
import { queryClient } from "./queryClient";
import { type Draft, type DraftSummary, isLive, type Job, type Worksheet } from "./types";

const ALL = 1000;
const POLL_MS = 4000;
const SETTLED_MS = 30_000;
const RECENT = ["drafts", "recent"];

type Noun =
  | ("drafts" | "draft" | "job" | "messages" | "threads" | "documents" | "worksheet" | "shares" | "comments")
  | ("decisions" | "agents" | "chains" | "models" | "session" | "people" | "tokens" | "channels");

export function refresh(...nouns: Noun[]) {
  return Promise.all(nouns.map((noun) => queryClient.invalidateQueries({ queryKey: [noun] })));
}

/** Null while the user has yet to sign in. */
export const sessionQuery = queryOptions({
  queryKey: ["session"],
  queryFn: () =>
    ok(api.GET("/api/session")).catch((error) => (hasCode(error, "sign_in_needed") ? null : Promise.reject(error))),
  staleTime: SETTLED_MS,
  refetchInterval: ({ state }) => (state.error ? POLL_MS : false),
});

export const useSession = () => useQuery(sessionQuery);

/** The live drafts and the newest. They are polled while one is live, in a hidden tab too, for the sake of its title. */
export function useRecentDrafts() {
  return useQuery({
    queryKey: RECENT,
    queryFn: recentDrafts,
    refetchInterval: ({ state }) => (state.data?.some((draft) => isLive(draft.status)) ? POLL_MS : false),
    refetchIntervalInBackground: true,
  });
}

/** An old draft leaves the list as its job ends, so it is followed for as long as that is news. */
async function recentDrafts(): Promise<DraftSummary[]> {
  const listed = await ok(api.GET("/api/roundtable-drafts", { params: { query: { liveFirst: true } } }));
  const before = queryClient.getQueryData<DraftSummary[]>(RECENT) ?? [];
  const left = before.filter(({ id }) => !listed.some((draft) => draft.id === id));
  const read = ({ id }: DraftSummary) =>
    ok(api.GET("/api/roundtable-drafts/{draft_id}", ofDraft(id))).catch(nullIfGone);
  const ended = await Promise.all(left.filter(({ status }) => isLive(status)).map(read));
  const unseen = left.filter(({ status }) => document.hidden && !isLive(status));
  return [...listed, ...ended.filter((draft) => draft !== null), ...unseen];
}

export const nullIfGone = (error: unknown) => (hasCode(error, "not_found") ? null : Promise.reject(error));

export function useDraftSearch(q: string, limit: number) {
  return useQuery({
    queryKey: ["drafts", { q, limit }],
    queryFn: ({ signal }) =>
      ok(api.GET("/api/roundtable-drafts", { params: { query: { q, limit, liveFirst: true } }, signal })),
    placeholderData: keepPreviousData,
    refetchInterval: 1500,
  });
}

export const draftQuery = (id: string | undefined) =>
  queryOptions({
    queryKey: ["draft", id],
    queryFn: id ? () => ok(api.GET("/api/roundtable-drafts/{draft_id}", ofDraft(id))) : skipToken,
    gcTime: 1000, // A page must not open on an old copy.
  });

export const useDraft = (id: string | undefined) => useQuery(draftQuery(id));

export function worksheetOf(draftId: string, analyse: boolean, signal?: AbortSignal) {
  const params = { ...ofDraft(draftId).params, query: { analyse } };
  // Its other format is the Excel file.
  return ok(api.GET("/api/roundtable-drafts/{draft_id}/worksheet", { params, signal })) as Promise<Worksheet>;
}

/** Without its analysis, which takes longer. Undefined while there is none. */
export function useWorksheet(draft: Draft | undefined) {
  const { data } = useQuery({
    queryKey: ["worksheet", draft?.id, draft?.jobId, draft?.status],
    queryFn: draft ? () => worksheetOf(draft.id, false) : skipToken,
    placeholderData: keepPreviousData,
    gcTime: 1000,
  });
  return draft && data?.lines?.length ? data : undefined;
}

/** It is read again whenever `status`, which the caller has from elsewhere, changes. */
export function useJob(id: string, status?: string | null) {
  const queryFn = () => ok(api.GET("/api/roundtable-jobs/{job_id}", ofJob(id)));
  return useQuery({ queryKey: ["job", id, status], queryFn });
}

/** The jobs of the whole talk: a retry is a new job, on the same threads. */
export function useTries(job: Job): Job[] {
  const query = { draftId: job.draftId, status: "all" as const };
  const queryFn = () => ok(api.GET("/api/roundtable-jobs", { params: { query } }));
  const all = useQuery({ queryKey: ["earlier jobs", job.id], queryFn, staleTime: Number.POSITIVE_INFINITY }).data ?? [];
  const thread = (each: Job) => each.threadIds[each.coordinatorName];
  return [...all.filter((each) => each.id !== job.id && thread(each) === thread(job)).toReversed(), job];
}

/** Keyed by how many have been read, so that a message is never shown both as waiting and as a turn. */
export function useUnreadMessages(id: string, read: number) {
  return useQuery({
    queryKey: ["messages", id, read],
    queryFn: () => ok(api.GET("/api/roundtable-jobs/{job_id}/messages", ofJob(id))),
  });
}

function useListOptions() {
  const query = { language: language.use(), limit: ALL };
  return { query, shared: { staleTime: SETTLED_MS, placeholderData: keepPreviousData } };
}

export function useAgents() {
  const { query, shared } = useListOptions();
  const queryFn = () => ok(api.GET("/api/agents", { params: { query } }));
  return useQuery({ queryKey: ["agents", query], queryFn, ...shared });
}

/** The agents that can take a seat. */
export function useBench() {
  return useAgents().data?.filter((agent) => agent.kind === "seat" && !agent.error) ?? [];
}

export function useChains() {
  const { query, shared } = useListOptions();
  const queryFn = () => ok(api.GET("/api/roundtable-chains", { params: { query } }));
  return useQuery({ queryKey: ["chains", query], queryFn, ...shared });
}

export function useModels() {
  const queryFn = () => ok(api.GET("/api/models", { params: { query: { limit: ALL } } }));
  return useQuery({ queryKey: ["models"], queryFn, staleTime: SETTLED_MS });
}

export function usePresets() {
  return useQuery({ queryKey: ["presets"], queryFn: () => ok(api.GET("/api/model-providers")), staleTime: Infinity });
}

export function useModes() {
  const query = { language: language.use() };
  const queryFn = () => ok(api.GET("/api/modes", { params: { query } }));
  return useQuery({ queryKey: ["modes", query], queryFn, staleTime: SETTLED_MS, placeholderData: keepPreviousData });
}

export function listDocuments(fileName?: string) {
  const query = { limit: ALL, language: language.get(), fileName };
  return ok(api.GET("/api/knowledge/documents", { params: { query } }));
}

export function useDocuments() {
  const queryKey = ["documents", "all", language.use()];
  return useQuery({ queryKey, queryFn: () => listDocuments(), placeholderData: keepPreviousData });
}

export function useDocument(id: string) {
  return useQuery({ queryKey: ["documents", "one", id, language.use()], queryFn: () => documentOrNull(id) });
}

/** Null if it has been deleted. */
export function documentOrNull(id: string) {
  const params = { path: { document_id: id }, query: { language: language.get() } };
  return ok(api.GET("/api/knowledge/documents/{document_id}", { params })).catch(nullIfGone);
}

export function useDecisions() {
  const queryFn = () => ok(api.GET("/api/decisions", { params: { query: { limit: ALL } } }));
  return useQuery({ queryKey: ["decisions"], queryFn });
}

/** Puts a decision among the documents, as it stands now. */
export async function decisionAsDocument(draftId: string) {
  const made = await ok(api.POST("/api/roundtable-drafts/{draft_id}/decision/document", ofDraft(draftId)));
  await refresh("documents");
  return made;
}

export function useHealth() {
  return useQuery({
    queryKey: ["health"],
    queryFn: () => ok(api.GET("/api/health")),
    refetchInterval: POLL_MS,
    gcTime: 0,
  });
}
