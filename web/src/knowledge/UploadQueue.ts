import { ApiError, api, ok } from "../api/client";
import { documentsQuery, refresh } from "../api/queries";
import { queryClient } from "../api/queryClient";
import type { KnownDocument } from "../api/types";
import { explain } from "../i18n";
import { createStore } from "../lib/store";
import { toast } from "../ui/toasts";

const MOST_BYTES = 50 * 2 ** 20;

export interface Remark {
  fileName: string;
  kind: "refused" | "alreadyThere" | "hasNamesake";
  error?: unknown;
}

const warnOfLeaving = (event: Event) => event.preventDefault();

/** Adds files to the knowledge base, one after another. It outlives the components that show it. */
export class UploadQueue {
  /** The first is being read. */
  readonly waiting = createStore<File[]>([]);
  readonly remarks = createStore<Remark[]>([]);
  isShown = false;

  async add(files: File[], onAdded?: (document: KnownDocument) => void) {
    const isUnderWay = this.waiting.get().length > 0;
    this.waiting.set([...this.waiting.get(), ...files]);
    if (isUnderWay) return;
    this.remarks.set([]);
    const over = new AbortController();
    addEventListener("beforeunload", warnOfLeaving, over);
    for (let file = files[0]; file; file = this.waiting.get()[0]) {
      const fileName = file.name;
      await this.upload(file).then(onAdded, (error) => this.remark({ fileName, kind: "refused", error }));
      this.waiting.set(this.waiting.get().slice(1));
    }
    over.abort();
  }

  private async upload(file: File): Promise<KnownDocument> {
    // A browser shows no refusal that comes while it is still sending.
    if (file.size > MOST_BYTES) throw new ApiError(413, "file_too_large", "");
    const known = await queryClient.fetchQuery(documentsQuery).catch(() => []);
    const form = new FormData();
    form.set("file", file);
    const added = await ok(api.POST("/api/knowledge/documents", { body: { file: "" }, bodySerializer: () => form }));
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
