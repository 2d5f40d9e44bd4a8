import { insisting } from "../api/once";
import { listDocuments, refresh } from "../api/queries";
import type { KnownDocument } from "../api/types";
import { explain } from "../i18n";
import { createStore, keptValue, onForgetTyped } from "../lib/store";
import { toast } from "../ui/toasts";
import { type Progress, upload } from "./upload";

export interface Remark {
  fileName: string;
  kind: "refused" | "alreadyThere" | "hasNamesake" | "interrupted" | "warned";
  error?: unknown;
  warnings?: readonly string[];
  /** Makes the file replace its namesake. */
  replace?: () => Promise<void>;
}

/** Is told again, with the other's id, if the document then replaces another. */
export type OnAdded = (document: KnownDocument, replaced?: string) => void;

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
  readonly progress = createStore<Progress | null>(null);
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

  async add(files: File[], onAdded?: OnAdded) {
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
      await this.upload(file, onAdded).catch((error) => this.remark({ fileName, kind: "refused", error }));
      this.progress.set(null);
      this.waiting.set(this.waiting.get().slice(1));
      keepUnfinished();
    }
    underWay.delete(this);
    over.abort();
  }

  dismiss(remark: Remark) {
    this.remarks.set(this.remarks.get().filter((each) => each !== remark));
  }

  private async upload(file: File, onAdded?: OnAdded) {
    const known = await listDocuments(file.name.normalize().slice(0, 255)).catch(() => []);
    const added = await insisting(() => upload(file, this.progress.set));
    await refresh("documents");
    onAdded?.(added);
    const { id, fileName, warnings } = added;
    const namesake = known.find((each) => each.id !== id && !each.replacedBy);
    async function replace() {
      await insisting(() => upload(file, () => undefined, namesake?.id));
      onAdded?.(added, namesake?.id);
      await refresh("documents");
    }
    if (known.some((each) => each.id === id && !each.replacedBy)) this.remark({ fileName, kind: "alreadyThere" });
    else if (namesake) this.remark({ fileName, kind: "hasNamesake", replace });
    if (warnings.length) this.remark({ fileName, kind: "warned", warnings });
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
