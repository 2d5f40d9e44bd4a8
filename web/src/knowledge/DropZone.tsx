import clsx from "clsx";
import { Upload } from "lucide-react";
import { type DragEvent, useState } from "react";
import { useWords } from "../i18n";
import { Spinner } from "../ui/Button";
import { Remarks, useReading } from "./Remarks";
import type { OnAdded, UploadQueue } from "./UploadQueue";

interface Props {
  label: string;
  queue: UploadQueue;
  onAdded?: OnAdded;
}

/** Puts the files that are dropped or chosen in a queue, and shows how that stands. */
export function DropZone({ label, queue, onAdded }: Props) {
  const words = useWords().knowledge;
  const [isOver, setOver] = useState(false);
  const behind = queue.waiting.use().slice(1);
  const reading = useReading(queue);

  const add = (files: FileList | null) => queue.add([...(files ?? [])], onAdded);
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
            {reading || label}
          </span>
          <span className="block text-[13px] text-muted">
            {behind.length ? words.behind(behind.length) : words.formats}
          </span>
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
      <Remarks queue={queue} />
    </div>
  );
}
