import { ApiError, api, ok } from "../api/client";
import { insisting } from "../api/once";
import { documentsQuery, refresh } from "../api/queries";
import { queryClient } from "../api/queryClient";
import type { KnownDocument } from "../api/types";
import { explain } from "../i18n";
import { createStore, keptValue, onForgetTyped } from "../lib/store";
import { toast } from "../ui/toasts";

const MOST_BYTES = 50 * 2 ** 20;

export interface Remark {
  fileName: string;
  kind: "refused" | "alreadyThere" | "hasNamesake" | "interrupted";
  error?: unknown;
}

const warnOfLeaving = (event: Event) => event.preventDefault();

// A reloaded page may not read the files that were chosen before, so it can only say which they were.
const unfinished = keptValue<string[]>("uploads");
const underWay = new Set<UploadQueue>();
let interrupted = unfinished.get() ?? [];

onForgetTyped(() => {
  interrupted = [];
  for (const queue of underWay) queue.waiting.set([]);
});

/** Adds files to the knowledge base, one after another. It outlives the components that show it. */
export class UploadQueue {
  /** The first is being read. */
  readonly waiting = createStore<File[]>([]);
  readonly remarks = createStore<Remark[]>([]);
  private isShown = false;

  /** Gives the function that ends it. */
  show() {
    this.isShown = true;
    for (const fileName of interrupted.splice(0)) this.remark({ fileName, kind: "interrupted" });
    keepUnfinished();
    return () => {
      this.isShown = false;
    };
  }

  async add(files: File[], onAdded?: (document: KnownDocument) => void) {
    const isUnderWay = this.waiting.get().length > 0;
    this.waiting.set([...this.waiting.get(), ...files]);
    underWay.add(this);
    keepUnfinished();
    if (isUnderWay) return;
    this.remarks.set([]);
    const over = new AbortController();
    addEventListener("beforeunload", warnOfLeaving, over);
    for (let file = files[0]; file; file = this.waiting.get()[0]) {
      const fileName = file.name;
      await this.upload(file).then(onAdded, (error) => this.remark({ fileName, kind: "refused", error }));
      this.waiting.set(this.waiting.get().slice(1));
      keepUnfinished();
    }
    underWay.delete(this);
    over.abort();
  }

  private async upload(file: File): Promise<KnownDocument> {
    // A browser shows no refusal that comes while it is still sending.
    if (file.size > MOST_BYTES) throw new ApiError(413, "file_too_large", "");
    const known = await queryClient.fetchQuery(documentsQuery).catch(() => []);
    const form = new FormData();
    form.set("file", file);
    const request = { body: { file: "" }, bodySerializer: () => form };
    const added = await insisting(() => ok(api.POST("/api/knowledge/documents", request))); // The same file is stored once.
    await refresh("documents");
    const { id, fileName } = added;
    if (known.some((each) => each.id === id)) this.remark({ fileName, kind: "alreadyThere" });
    else if (known.some((each) => each.fileName === fileName)) this.remark({ fileName, kind: "hasNamesake" });
    return added;
  }

  private remark(remark: Remark) {
    this.remarks.set([...this.remarks.get(), remark]);
    if (remark.error && !this.isShown) toast(`${remark.fileName} · ${explain(remark.error)}`, "bad");
  }
}

function keepUnfinished() {
  const names = [...interrupted, ...[...underWay].flatMap((queue) => queue.waiting.get().map(({ name }) => name))];
  if (names.length) unfinished.set(names);
  else unfinished.forget();
}
