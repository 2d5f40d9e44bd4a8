import clsx from "clsx";
import { Upload } from "lucide-react";
import { type DragEvent, useRef, useState } from "react";
import { ApiError, api, ok } from "../api/client";
import { refresh } from "../api/queries";
import type { KnownDocument } from "../api/types";
import { explain, useWords } from "../i18n";
import { Spinner } from "../ui/Button";
import { Notice } from "../ui/Notice";

const MOST_BYTES = 50 * 2 ** 20;

interface Props {
  label: string;
  onAdded?: (document: KnownDocument) => void;
  onBusy?: (isBusy: boolean) => void;
}

/** Adds the files that are dropped or chosen to the knowledge base, one after another. */
export function DropZone({ label, onAdded, onBusy }: Props) {
  const words = useWords().knowledge;
  const [isOver, setOver] = useState(false);
  const [reading, setReading] = useState<string>();
  const [refused, setRefused] = useState<[string, unknown][]>([]);
  const waiting = useRef<File[]>([]);

  async function add(files: FileList | null) {
    const isUnderWay = waiting.current.length > 0;
    waiting.current.push(...(files ?? []));
    if (isUnderWay) return;
    setRefused([]);
    onBusy?.(true);
    for (const file of waiting.current) {
      setReading(file.name);
      await upload(file).then(onAdded, (error) => setRefused((earlier) => [...earlier, [file.name, error]]));
    }
    waiting.current = [];
    setReading(undefined);
    onBusy?.(false);
  }
  function drag(event: DragEvent) {
    event.preventDefault();
    setOver(event.type === "dragover");
    if (event.type === "drop") void add(event.dataTransfer.files);
  }
  return (
    <div className="space-y-2">
      <label
        onDragOver={drag}
        onDragLeave={drag}
        onDrop={drag}
        className={clsx(
          "relative flex cursor-pointer items-center gap-3 rounded-xl border border-dashed px-4 py-3 outline-accent hover:border-accent has-focus-visible:outline-2",
          isOver ? "border-accent bg-accent-soft" : "border-edge",
        )}
      >
        <span className="text-accent">{reading ? <Spinner size={18} /> : <Upload size={18} />}</span>
        <span className="min-w-0">
          <span role="status" className="block truncate font-medium text-sm">
            {reading ? words.reading(reading) : label}
          </span>
          <span className="block text-[13px] text-muted">{words.formats}</span>
        </span>
        <input
          type="file"
          multiple
          aria-label={label}
          className="sr-only"
          onChange={({ target }) => {
            void add(target.files);
            target.value = ""; // So that the same file can be chosen again once it is mended.
          }}
        />
      </label>
      {refused.map(([name, error]) => (
        <Notice key={name} tone="bad">
          <span className="mr-2 font-medium">{name}</span>
          {explain(error)}
        </Notice>
      ))}
    </div>
  );
}

async function upload(file: File): Promise<KnownDocument> {
  // A browser shows no refusal that comes while it is still sending.
  if (file.size > MOST_BYTES) throw new ApiError(413, "file_too_large", "");
  const form = new FormData();
  form.set("file", file);
  const document = await ok(api.POST("/api/knowledge/documents", { body: { file: "" }, bodySerializer: () => form }));
  await refresh("documents");
  return document;
}
