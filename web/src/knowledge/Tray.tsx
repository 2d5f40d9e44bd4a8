/** Files that wait to go with a message, a what-if or a question. */
import { FileText, Paperclip, X } from "lucide-react";
import type { Attachment } from "../api/types";
import { useWords } from "../i18n";
import { keptInTab, onForgetTyped } from "../lib/store";
import { iconButtonClass, Spinner } from "../ui/Button";
import { Chip } from "../ui/fields";
import { Remarks, useReading } from "./Remarks";
import { UploadQueue } from "./UploadQueue";

const queues = new Map<string, UploadQueue>();
onForgetTyped(() => queues.clear());

export type Tray = ReturnType<typeof useTray>;

const filesIn = (kept: string): Attachment[] => JSON.parse(kept || "[]");

export function putInTray(name: string, files: Attachment[]) {
  keptInTab(`files.${name}`).set(files.length ? JSON.stringify(files) : "");
}

export function putInTrayIfEmpty(name: string, files: Attachment[]) {
  if (!keptInTab(`files.${name}`).get()) putInTray(name, files);
}

/** All who use one name share it, and it outlasts a reload. */
export function useTray(name: string) {
  const kept = keptInTab(`files.${name}`);
  const queue = queues.get(name) ?? new UploadQueue();
  queues.set(name, queue);
  const files = filesIn(kept.use());
  const without = (ids: (string | undefined)[]) => filesIn(kept.get()).filter(({ id }) => !ids.includes(id));
  return {
    queue,
    files,
    ids: files.map(({ id }) => id),
    isReading: queue.waiting.use().length > 0,
    add: (chosen: File[]) =>
      queue.add(chosen, ({ id, fileName }, replaced) =>
        putInTray(name, [...without([id, replaced]), { id, fileName }]),
      ),
    remove: (ids: string[]) => putInTray(name, without(ids)),
  };
}

export function TrayButton({ tray }: { tray: Tray }) {
  const label = useWords().knowledge.attach;
  return (
    <label
      title={label}
      className={`${iconButtonClass()} relative cursor-pointer outline-accent has-focus-visible:outline-2`}
    >
      {tray.isReading ? <Spinner /> : <Paperclip size={17} />}
      <input
        type="file"
        multiple
        aria-label={label}
        className="sr-only"
        onChange={({ target }) => {
          void tray.add([...(target.files ?? [])]);
          target.value = "";
        }}
      />
    </label>
  );
}

export function TrayFiles({ tray }: { tray: Tray }) {
  const words = useWords().intent;
  const reading = useReading(tray.queue);
  return (
    <>
      <Remarks queue={tray.queue} />
      <div className="flex flex-wrap items-center gap-2 empty:hidden">
        {tray.files.map(({ id, fileName }) => (
          <Chip key={id} aria-label={words.detach(fileName)} onClick={() => tray.remove([id])}>
            <FileText size={15} className="text-accent" />
            {fileName}
            <X size={14} className="text-muted" />
          </Chip>
        ))}
        {reading && (
          <p role="status" className="truncate text-muted text-sm">
            {reading}
          </p>
        )}
      </div>
    </>
  );
}
