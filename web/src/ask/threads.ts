import { keepPreviousData, useMutation, useQuery } from "@tanstack/react-query";
import { useLocation } from "wouter";
import { api, ok } from "../api/client";
import { once } from "../api/once";
import { refresh } from "../api/queries";
import type { components } from "../api/schema";
import type { Attachment } from "../api/types";
import { threadPath } from "../app/paths";
import { putInTray } from "../knowledge/Tray";
import { keptValue } from "../lib/store";

const POLL_MS = 1500;
const LIST_POLL_MS = 4000;
const MOST_RUNS = 1000;
const RUNS = "/api/threads/{thread_id}/runs";

const ofThread = (id: string) => ({ params: { path: { thread_id: id } } });

export function useThreads(limit: number) {
  return useQuery({
    queryKey: ["threads", "list", limit],
    queryFn: () => ok(api.POST("/api/threads/search", { body: { limit, sort_by: "updated_at" } })),
    placeholderData: keepPreviousData,
    refetchInterval: ({ state }) => (state.data?.some(({ status }) => status === "busy") ? LIST_POLL_MS : false),
  });
}

/** With its runs, newest first. It is polled while one is live, so no lost stream can hide the answer. */
export function useThread(id: string) {
  return useQuery({
    queryKey: ["threads", id],
    async queryFn() {
      const thread = await ok(api.GET("/api/threads/{thread_id}", ofThread(id)));
      const runs = await ok(api.GET(RUNS, { params: { ...ofThread(id).params, query: { limit: MOST_RUNS } } }));
      return { ...thread, runs };
    },
    refetchInterval: ({ state }) => (state.data?.status === "busy" ? POLL_MS : false),
  });
}

/** Gives the thread's id. */
export async function ask(
  threadId: string | undefined,
  question: string,
  context: components["schemas"]["RunContext"],
) {
  const body = { input: { messages: [{ content: question }] }, context, stream_mode: ["messages-tuple", "custom"] };
  // A new thread is named after the key, so that a repeated request names the same one.
  const run = await once(`ask.${threadId ?? "new"}`, JSON.stringify(body), (key) => {
    const params = { path: { thread_id: threadId ?? key }, header: { "idempotency-key": key } };
    return ok(api.POST(RUNS, { params, body: { ...body, if_not_exists: threadId ? "reject" : "create" } }));
  });
  return run.thread_id;
}

export function useAsking(threadId: string | undefined, mode: string | null, files: Attachment[] = []) {
  const [, navigate] = useLocation();
  return useMutation({
    async mutationFn(question: string) {
      const id = await ask(threadId, question, { subagent_mode: mode, document_ids: files.map(({ id }) => id) });
      if (threadId) await refresh("threads");
      else {
        putInTray("ask.new", []);
        navigate(threadPath(id));
      }
    },
  });
}

export function useStopping(threadId: string) {
  return useMutation({
    mutationFn: (runId: string) =>
      ok(api.POST(`${RUNS}/{run_id}/cancel`, { params: { path: { thread_id: threadId, run_id: runId } } })),
    onSettled: () => refresh("threads"),
  });
}

export async function deleteThread(id: string) {
  await ok(api.DELETE("/api/threads/{thread_id}", ofThread(id)));
  keptValue(`ask.${id}`).forget();
  await refresh("threads");
}
