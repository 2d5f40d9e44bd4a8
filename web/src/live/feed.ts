import { createParser, type EventSourceMessage } from "eventsource-parser";
import { recheckSession } from "../api/queryClient";
import { createStore } from "../lib/store";
import { hasFloor, wantFloor } from "./floor";
import { hear, isOver, type Talk, UNHEARD } from "./talk";

const SILENCE_MS = 35_000; // Two of the server's pings, and a little more.
const RECONNECT_MS = 1000;
const pollMs = () => (document.hidden ? 3000 : 700);

/** Follows one job's stream from event to event, across any number of connections. */
export class Feed {
  readonly talk = createStore(UNHEARD);
  private lastEventId?: string;

  constructor(private readonly jobId: string) {}

  async follow(until: AbortSignal) {
    const giveFloorUp = wantFloor();
    while (!until.aborted && !isOver(this.talk.get()) && this.talk.get().connection !== "gone") {
      const attempt = new AbortController();
      const stopWatching = hasFloor.subscribe(() => attempt.abort());
      await this.connect(AbortSignal.any([until, attempt.signal]));
      stopWatching();
    }
    giveFloorUp();
  }

  /** The talk so far is read by itself and shown at once, so that its newest turn need not wait for all the others. */
  private async connect(signal: AbortSignal) {
    const mayStream = hasFloor.get();
    const isOpening = !this.lastEventId;
    try {
      await this.read(mayStream && !isOpening, signal);
      if (!isOver(this.talk.get()) && !(mayStream && isOpening && this.lastEventId)) await pause(pollMs(), signal);
    } catch {
      if (signal.aborted) return;
      this.change({ connection: "lost" });
      await pause(RECONNECT_MS, signal);
    }
  }

  private async read(streams: boolean, signal: AbortSignal) {
    const silence = new AbortController();
    let watchdog = setTimeout(() => silence.abort(), SILENCE_MS);
    try {
      const from = this.lastEventId ? `after=${this.lastEventId}` : "transcript=true";
      const url = `/api/roundtable-jobs/${encodeURIComponent(this.jobId)}/stream?${from}&follow=${streams}`;
      const response = await fetch(url, { signal: AbortSignal.any([signal, silence.signal]), cache: "no-store" });
      if (response.status === 404) return this.change({ connection: "gone" });
      if (response.status === 401) recheckSession();
      if (!response.ok || !response.body) throw new Error(response.statusText);
      this.change({ connection: "open" });
      const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
      const unshown: EventSourceMessage[] = [];
      const parser = createParser({ onEvent: (message) => unshown.push(message) });
      for (let chunk = await reader.read(); !chunk.done && !signal.aborted; chunk = await reader.read()) {
        clearTimeout(watchdog);
        watchdog = setTimeout(() => silence.abort(), SILENCE_MS);
        parser.feed(chunk.value);
        if (streams) this.show(unshown.splice(0));
      }
      if (!signal.aborted) this.show(unshown);
    } finally {
      clearTimeout(watchdog);
    }
  }

  private show(messages: EventSourceMessage[]) {
    this.lastEventId = messages.at(-1)?.id ?? this.lastEventId;
    this.talk.set(messages.reduce((talk, { data }) => hear(talk, JSON.parse(data)), this.talk.get()));
  }

  private change({ connection }: Pick<Talk, "connection">) {
    if (this.talk.get().connection !== connection) this.talk.set({ ...this.talk.get(), connection });
  }
}

function pause(ms: number, signal: AbortSignal): Promise<void> {
  return new Promise((resolve) => {
    if (signal.aborted) return resolve();
    setTimeout(resolve, ms);
    signal.addEventListener("abort", () => resolve(), { once: true });
  });
}
