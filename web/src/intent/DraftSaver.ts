import { api, mayPass, ofDraft, ok } from "../api/client";
import { refresh } from "../api/queries";
import { queryClient } from "../api/queryClient";
import type { Draft } from "../api/types";
import { createStore } from "../lib/store";
import type { Plan } from "./plan";

const QUIET_MS = 600;
const RETRY_MS = 3000;
const KEEPALIVE_CHARACTERS = 15_000; // A request that outlives its page may carry 64 KB.

/** Saves Step 1 shortly after each change, one request at a time, and makes the draft if there is none. */
export class DraftSaver {
  readonly state = createStore<"clean" | "saving" | "saved" | "unsaved">("clean");
  onMade?: (id: string) => void;
  private waiting?: Plan;
  private timer?: number;
  private queue: Promise<unknown> = Promise.resolve();

  constructor(private id: string | undefined) {}

  get isBehind() {
    return this.state.get() === "saving" || this.state.get() === "unsaved";
  }

  saveSoon(plan: Plan) {
    this.waiting = plan;
    if (this.state.get() !== "unsaved") this.state.set("saving");
    this.after(QUIET_MS);
  }

  /** Gives the draft's id, once all changes so far are stored. */
  saveNow(): Promise<string> {
    clearTimeout(this.timer);
    const saved = this.queue.then(() => this.send());
    this.queue = saved.catch(() => undefined);
    return saved;
  }

  saveQuietly() {
    if (this.waiting) this.saveNow().catch(() => undefined);
  }

  private after(ms: number) {
    clearTimeout(this.timer);
    this.timer = setTimeout(() => this.saveQuietly(), ms);
  }

  private async send(): Promise<string> {
    const plan = this.waiting;
    if (plan) {
      try {
        this.keep(await this.store(plan));
      } catch (error) {
        this.state.set("unsaved");
        if (mayPass(error)) this.after(RETRY_MS);
        throw error;
      }
      if (this.waiting === plan) this.waiting = undefined;
      this.state.set(this.waiting ? "saving" : "saved");
    }
    return this.id as string;
  }

  private store({ documentIds, ...plan }: Plan): Promise<Draft> {
    // Other clients' keys stay. The service keeps `intake` itself, and has the newest.
    const { intake: _, ...others } = queryClient.getQueryData<Draft>(["draft", this.id])?.step1 ?? {};
    const body = { step1: { ...others, ...plan }, documentIds };
    const options = { body, keepalive: JSON.stringify(body).length < KEEPALIVE_CHARACTERS };
    return this.id
      ? ok(api.PATCH("/api/roundtable-drafts/{draft_id}", { ...ofDraft(this.id), ...options }))
      : ok(api.POST("/api/roundtable-drafts", options));
  }

  private keep(draft: Draft) {
    void queryClient.cancelQueries({ queryKey: ["draft", draft.id] }); // An older read would undo these changes.
    queryClient.setQueryData(["draft", draft.id], draft);
    if (this.id) return;
    this.id = draft.id;
    this.onMade?.(draft.id);
    void refresh("drafts");
  }
}
