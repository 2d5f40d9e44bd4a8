import { api, hasCode, mayPass, ofDraft, ok, presentDraft, tagOf } from "../api/client";
import { newKey } from "../api/once";
import { refresh } from "../api/queries";
import { queryClient, recheckSession } from "../api/queryClient";
import type { Draft } from "../api/types";
import { UploadQueue } from "../knowledge/UploadQueue";
import { createStore, keptValue, onForgetTyped } from "../lib/store";
import { differences, merge, type Part, textOf, withPart, withText } from "./merge";
import { ownWords, type Plan, planOf } from "./plan";

const QUIET_MS = 600;
const RETRY_MS = 3000;
const KEEPALIVE_CHARACTERS = 15_000; // A request that outlives its page may carry 64 KB.
const NEW = "new";

export interface Editing {
  plan: Plan;
  /** What the service holds, as of `version`. */
  saved: Plan;
  version: number;
  /** Texts that another window has changed too. They are not saved until the user has chosen. */
  clashes: Part[];
  /** A save whose reply has not come. It is repeated before anything newer is sent, so at most one is in doubt. */
  sent?: Plan;
  /** The Idempotency-Key that makes the draft. */
  key: string;
}

export type Change = Partial<Plan> | ((plan: Plan) => Partial<Plan>);

const editors = new Map<string, DraftEditor>();
const keptFor = (id = NEW) => keptValue<Editing>(`draft.${id}`);

/**
 * Step 1 of one draft. It saves shortly after each change, one request at a time, and makes the draft if there is none.
 * Until a change is saved, the tab keeps it.
 */
export class DraftEditor {
  readonly editing;
  readonly saving = createStore<"clean" | "saving" | "saved" | "unsaved">("clean");
  /** How often it has taken up another window's changes. */
  readonly news = createStore(0);
  readonly uploads = new UploadQueue();
  onMade?: (id: string) => void;
  private timer?: number;
  private queue: Promise<unknown> = Promise.resolve();
  private isDiscarded = false;

  private constructor(private draft: Draft | undefined) {
    const plan = planOf(draft);
    const fresh = { plan, saved: plan, version: draft?.version ?? 0, clashes: [], key: newKey() };
    this.editing = createStore<Editing>(keptFor(draft?.id).get() ?? fresh);
    if (this.isBehind) this.saveSoon();
  }

  /** It outlives its page, as its saves and uploads do. */
  static of(draft: Draft | undefined): DraftEditor {
    const editor = editors.get(draft?.id ?? NEW) ?? new DraftEditor(draft);
    editors.set(draft?.id ?? NEW, editor);
    if (draft) editor.takeUp(draft);
    return editor;
  }

  static discard(id: string) {
    const editor = editors.get(id);
    if (editor) editor.isDiscarded = true;
    editors.delete(id);
    keptFor(id).forget();
  }

  static unsavedText(id: string): string {
    const kept = keptFor(id).get();
    if (!kept) return "";
    return [ownWords(kept.plan), kept.plan.briefEdited && kept.plan.brief].filter(Boolean).join("\n\n");
  }

  get plan() {
    return this.editing.get().plan;
  }

  get hasClashes() {
    return this.editing.get().clashes.length > 0;
  }

  readonly edit = (change: Change) => {
    this.update({ plan: { ...this.plan, ...(typeof change === "function" ? change(this.plan) : change) } });
    this.saveSoon();
  };

  settle(part: Part, choice: "mine" | "theirs" | "both") {
    const { plan, saved, clashes } = this.editing.get();
    const both = withText(plan, part, `${textOf(saved, part)}\n\n${textOf(plan, part)}`);
    const chosen = { mine: plan, theirs: withPart(plan, part, saved), both }[choice];
    this.update({ plan: chosen, clashes: clashes.filter((each) => each !== part) });
    this.saveSoon();
  }

  /** Any reading of the draft; an older one is passed over. */
  takeUp(draft: Draft) {
    const { version } = this.editing.get();
    if (draft.version >= version) this.draft = draft;
    if (draft.version > version) this.mergeWith(draft);
  }

  /** Gives the draft as it is once all changes so far, but for clashes, are saved. */
  async catchUp(): Promise<Draft> {
    await this.saveNow();
    const draft = await ok(api.GET("/api/roundtable-drafts/{draft_id}", ofDraft(this.draft?.id ?? "")));
    this.takeUp(draft);
    this.publish();
    return this.draft ?? draft;
  }

  saveQuietly() {
    if (this.isBehind) this.saveNow().catch(() => undefined);
  }

  private get outgoing(): Plan {
    const { plan, saved, clashes } = this.editing.get();
    return clashes.reduce((each, part) => withPart(each, part, saved), plan);
  }

  private get isBehind() {
    const { sent, saved } = this.editing.get();
    return !this.isDiscarded && Boolean(sent || differences(this.outgoing, saved).length);
  }

  private update(change: Partial<Editing>) {
    const next = { ...this.editing.get(), ...change };
    const apart = differences(next.plan, next.saved);
    this.editing.set({ ...next, clashes: next.clashes.filter((part) => apart.includes(part)) });
    if (this.isDiscarded) return;
    if (next.sent || apart.length) keptFor(this.draft?.id).set(this.editing.get());
    else keptFor(this.draft?.id).forget();
  }

  private saveSoon(ms = QUIET_MS) {
    if (this.saving.get() !== "unsaved") this.saving.set("saving");
    clearTimeout(this.timer);
    this.timer = setTimeout(() => this.saveNow().catch(() => undefined), ms);
  }

  private saveNow(): Promise<void> {
    clearTimeout(this.timer);
    const saved = this.queue.then(() => this.saveAll());
    this.queue = saved.catch(() => undefined);
    return saved;
  }

  private async saveAll() {
    try {
      while (this.isBehind) await this.save();
    } catch (error) {
      this.saving.set("unsaved");
      if (mayPass(error)) this.saveSoon(RETRY_MS);
      else this.update({ sent: undefined, key: newKey() });
      if (hasCode(error, "sign_in_needed")) recheckSession();
      if (hasCode(error, "not_found")) void refresh("draft");
      throw error;
    }
    if (this.saving.get() !== "clean") this.saving.set(this.draft ? "saved" : "clean");
  }

  private async save() {
    const { sent = this.outgoing, version, key } = this.editing.get();
    this.update({ sent });
    const { documentIds, ...plan } = sent;
    // Other clients' keys stay. The service keeps `intake` itself.
    const { intake: _, ...others } = this.draft?.step1 ?? {};
    const body = { step1: { ...others, ...plan }, documentIds };
    const options = { body, keepalive: JSON.stringify(body).length < KEEPALIVE_CHARACTERS };
    if (!this.draft) {
      const params = { header: { "idempotency-key": key } };
      return this.adopt(await ok(api.POST("/api/roundtable-drafts", { ...options, params })), sent);
    }
    const request = { ...ofDraft(this.draft.id), ...options, headers: tagOf(version) };
    const { draft, base } = await ok(api.PATCH("/api/roundtable-drafts/{draft_id}", request)).then(
      (draft) => ({ draft, base: sent }),
      (error) => ({ draft: presentDraft(error), base: undefined }),
    );
    // A read may have overtaken the reply.
    if (this.editing.get().version === version) this.mergeWith(draft, base);
    else this.takeUp(draft);
    this.publish();
  }

  private adopt(draft: Draft, sent: Plan) {
    if (this.isDiscarded) return;
    DraftEditor.discard(draft.id);
    editors.delete(NEW);
    editors.set(draft.id, this);
    this.mergeWith(draft, sent);
    keptFor(NEW).forget();
    this.publish();
    this.onMade?.(draft.id);
    void refresh("drafts");
  }

  private mergeWith(draft: Draft, known?: Plan) {
    const { plan, saved, sent = saved, clashes } = this.editing.get();
    const theirs = planOf(draft);
    // What a save in doubt has stored is this window's own, and no news.
    const landed = differences(saved, sent).filter((part) => !differences(sent, theirs).includes(part));
    const merged = merge(known ?? landed.reduce((base, part) => withPart(base, part, sent), saved), plan, theirs);
    this.draft = draft;
    this.update({
      plan: merged.plan,
      saved: theirs,
      version: draft.version,
      sent: undefined,
      clashes: [...new Set([...clashes, ...merged.clashes])],
    });
    if (merged.hasNews) this.news.set(this.news.get() + 1);
  }

  private publish() {
    if (!this.draft || this.isDiscarded) return;
    void queryClient.cancelQueries({ queryKey: ["draft", this.draft.id] }); // An older read would undo these changes.
    queryClient.setQueryData(["draft", this.draft.id], this.draft);
  }
}

function saveEveryDraft() {
  for (const editor of editors.values()) editor.saveQuietly();
}

document.addEventListener("visibilitychange", saveEveryDraft);
addEventListener("pagehide", saveEveryDraft);
// What the tab keeps outlasts a reload, but not the tab.
addEventListener("beforeunload", (event) => {
  if ([...editors.values()].some((editor) => editor.saving.get() === "unsaved" || editor.hasClashes))
    event.preventDefault();
});
onForgetTyped(() => {
  for (const [id, editor] of [...editors]) {
    DraftEditor.discard(id);
    const { saved } = editor.editing.get();
    editor.editing.set({ ...editor.editing.get(), plan: saved, sent: undefined, clashes: [] });
  }
});
