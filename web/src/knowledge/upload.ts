import { ApiError, api, ok } from "../api/client";
import type { KnownDocument } from "../api/types";
import { language } from "../i18n";

const MOST_BYTES = 50 * 2 ** 20;

/** In pages of a scan. */
export interface Progress {
  done: number;
  total: number;
}

/** It is safe to repeat: the same file is stored once. */
export async function upload(file: File, onProgress: (progress: Progress) => void, replaces?: string) {
  // A browser shows no refusal that comes while it is still sending.
  if (file.size > MOST_BYTES) throw new ApiError(413, "file_too_large", "");
  const form = new FormData();
  form.set("file", file);
  if (replaces) form.set("replaces", replaces);
  const stream = await ok(
    api.POST("/api/knowledge/documents", {
      params: { query: { language: language.get() } },
      headers: { Accept: "text/event-stream" },
      body: { file: "" },
      bodySerializer: () => form,
      parseAs: "stream",
    }),
  );
  for await (const [name, data] of eventsIn(stream)) {
    if (name === "progress") onProgress(data);
    if (name === "document") return data as KnownDocument;
    if (name === "error") throw new ApiError(422, data.code, data.detail);
  }
  throw new ApiError(0, "unreachable", "");
}

/** `EventSource` cannot send a file. A stream that breaks just ends. */
async function* eventsIn(stream: ReadableStream<BufferSource> | null) {
  const reader = stream?.pipeThrough(new TextDecoderStream()).getReader();
  for (let rest = ""; ; ) {
    const piece = await reader?.read().catch(() => undefined);
    if (!piece || piece.done) return;
    const events = (rest + piece.value).split("\n\n");
    rest = events.pop() ?? "";
    for (const [, name, data] of events.map((each) => /^event: (\w+)\ndata: (.*)$/s.exec(each) ?? []))
      if (data) yield [name, JSON.parse(data)] as const;
  }
}
