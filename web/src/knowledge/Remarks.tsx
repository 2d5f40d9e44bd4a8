import { useMutation } from "@tanstack/react-query";
import { useEffect } from "react";
import { explain, useWords } from "../i18n";
import { Button } from "../ui/Button";
import { Notice } from "../ui/Notice";
import type { Remark, UploadQueue } from "./UploadQueue";

const TONES = {
  refused: "bad",
  hasNamesake: "warn",
  interrupted: "warn",
  warned: "warn",
  alreadyThere: "plain",
} as const;

/** What came of a queue's files, beyond being added. */
export function Remarks({ queue }: { queue: UploadQueue }) {
  const words = useWords().knowledge;
  useEffect(() => queue.show(), [queue]);
  return queue.remarks.use().map((remark, index) => (
    <Notice key={index} tone={TONES[remark.kind]}>
      <p className="truncate font-medium">{remark.fileName}</p>
      {remark.kind === "refused" ? (
        explain(remark.error)
      ) : remark.kind === "warned" ? (
        <Warnings warnings={remark.warnings ?? []} />
      ) : (
        words[remark.kind]
      )}
      {remark.replace && <ReplaceOrKeep remark={remark} queue={queue} />}
    </Notice>
  ));
}

export function Warnings({ warnings }: { warnings: readonly string[] }) {
  return (
    <ul tabIndex={warnings.length > 2 ? 0 : undefined} className="max-h-28 overflow-y-auto">
      {warnings.map((each) => (
        <li key={each}>{each}</li>
      ))}
    </ul>
  );
}

function ReplaceOrKeep({ remark, queue }: { remark: Remark; queue: UploadQueue }) {
  const words = useWords().knowledge;
  const replacing = useMutation({ mutationFn: async () => remark.replace?.(), onSuccess: () => queue.dismiss(remark) });
  return (
    <div className="mt-1.5 flex gap-2 text-ink">
      <Button busy={replacing.isPending} onClick={() => replacing.mutate()}>
        {words.replace}
      </Button>
      <Button onClick={() => queue.dismiss(remark)}>{words.keepBoth}</Button>
    </div>
  );
}

/** Empty while no file is being read. */
export function useReading(queue: UploadQueue): string {
  const words = useWords().knowledge;
  const [file] = queue.waiting.use();
  const progress = queue.progress.use();
  if (!file) return "";
  return progress ? words.scanning(file.name, progress.done, progress.total) : words.reading(file.name);
}
