import { createParser, type EventSourceMessage } from "eventsource-parser";
import { useEffect, useState } from "react";
import { refresh } from "../api/queries";
import type { ModelWait } from "../api/types";
import { hasFloor, wantFloor } from "../live/floor";
import type { Progress } from "./answers";

const RECONNECT_MS = 1000;

interface Heard {
  steps: Progress[];
  messageId?: string;
  text: string;
  wait?: ModelWait;
}

const UNHEARD: Heard = { steps: [], text: "" };

/** What a live run is doing. Each connection reads it from its start. */
export function useProgress(threadId: string, runId: string): Heard {
  const [heard, setHeard] = useState(UNHEARD);
  const streams = hasFloor.use();
  useEffect(wantFloor, []);
  useEffect(() => {
    if (!streams) return;
    const leaving = new AbortController();
    const url = `/api/threads/${encodeURIComponent(threadId)}/runs/${runId}/stream?stream_mode=custom,messages`;
    function connect() {
      read(url, leaving.signal, setHeard).then(
        () => refresh("threads"),
        () => leaving.signal.aborted || setTimeout(connect, RECONNECT_MS),
      );
    }
    connect();
    return () => leaving.abort();
  }, [threadId, runId, streams]);
  return heard;
}

async function read(url: string, signal: AbortSignal, show: (heard: Heard) => void) {
  const response = await fetch(url, { signal, cache: "no-store" });
  if (!response.ok || !response.body) throw new Error(response.statusText);
  let heard = UNHEARD;
  const parser = createParser({
    onEvent(message) {
      heard = hear(heard, message);
    },
  });
  const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
  for (let chunk = await reader.read(); !chunk.done; chunk = await reader.read()) {
    parser.feed(chunk.value);
    show(heard);
  }
}

function hear(heard: Heard, { event, data }: EventSourceMessage): Heard {
  if (event === "custom") {
    const { wait, ...step } = JSON.parse(data);
    if (step.stage === "waiting") return { ...heard, wait: wait && { ...wait, retryAt: wait.retry_at } };
    return { ...heard, steps: [...heard.steps, step] };
  }
  if (event !== "messages") return heard;
  const [{ id, content }] = JSON.parse(data);
  return { ...heard, messageId: id, text: (id === heard.messageId ? heard.text : "") + content };
}
