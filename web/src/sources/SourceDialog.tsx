import { useQuery } from "@tanstack/react-query";
import { Download, ExternalLink } from "lucide-react";
import { documentOrNull } from "../api/queries";
import type { Source } from "../api/types";
import { useWords } from "../i18n";
import type { Words } from "../i18n/words";
import { DownloadLink } from "../knowledge/DownloadLink";
import { createStore } from "../lib/store";
import { buttonClass } from "../ui/Button";
import { Dialog, DialogFooter } from "../ui/Dialog";
import { Notice } from "../ui/Notice";

const opened = createStore<Source | null>(null);

export const openSource = opened.set;

export function placeOf({ page, slide, sheet }: Pick<Source, "page" | "slide" | "sheet">, words: Words["sources"]) {
  return (page && words.page(page)) || (slide && words.slide(slide)) || (sheet && words.sheet(sheet)) || "";
}

/** The passage as the model was given it, which stays readable after its document is deleted. */
export function OpenSourceDialog() {
  const words = useWords().sources;
  const source = opened.use();
  if (!source) return null;
  const url = /^https?:\/\//i.test(source.url ?? "") ? source.url : undefined;
  return (
    <Dialog title={source.title} subtitle={placeOf(source, words) || url} onClose={() => opened.set(null)}>
      <blockquote tabIndex={0} className="mx-5 mb-5 overflow-y-auto whitespace-pre-wrap rounded-lg bg-well p-4 sm:mx-6">
        {source.passage}
      </blockquote>
      <DialogFooter>
        {source.documentId && <Original documentId={source.documentId} />}
        {url && (
          <a href={url} target="_blank" rel="noopener noreferrer" className={buttonClass()}>
            <ExternalLink size={16} />
            {words.visit}
          </a>
        )}
      </DialogFooter>
    </Dialog>
  );
}

function Original({ documentId }: { documentId: string }) {
  const words = useWords().sources;
  const found = useQuery({ queryKey: ["documents", "one", documentId], queryFn: () => documentOrNull(documentId) });
  if (found.data === null) return <Notice>{words.deleted}</Notice>;
  return (
    <DownloadLink documentId={documentId} className={buttonClass()}>
      <Download size={16} />
      {words.download}
    </DownloadLink>
  );
}
