import { BookOpen, Download, ExternalLink } from "lucide-react";
import { useDocument } from "../api/queries";
import type { Source } from "../api/types";
import { useWords } from "../i18n";
import type { Words } from "../i18n/words";
import { DocumentText } from "../knowledge/DocumentText";
import { DownloadLink } from "../knowledge/DownloadLink";
import { viewing } from "../knowledge/viewing";
import { createStore } from "../lib/store";
import { Button, buttonClass } from "../ui/Button";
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
      <div tabIndex={0} className="mx-5 mb-5 space-y-3 overflow-y-auto sm:mx-6">
        {source.sql && (
          <figure>
            <figcaption className="eyebrow mb-1">{words.query}</figcaption>
            <pre className="whitespace-pre-wrap rounded-lg border p-3 font-mono text-[13px]">{source.sql}</pre>
          </figure>
        )}
        <blockquote className="whitespace-pre-wrap rounded-lg bg-well p-4">
          {source.url ? source.passage : <DocumentText text={source.passage} />}
        </blockquote>
      </div>
      <DialogFooter>
        {source.documentId && <Original source={source} documentId={source.documentId} />}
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

function Original({ source: { position, span, passage, sql }, documentId }: { source: Source; documentId: string }) {
  const words = useWords().sources;
  if (useDocument(documentId).data === null) return <Notice>{words.deleted}</Notice>;
  return (
    <>
      <DownloadLink documentId={documentId} className={buttonClass()}>
        <Download size={16} />
        {words.download}
      </DownloadLink>
      <Button
        icon={BookOpen}
        onClick={() => viewing.set(sql ? { documentId } : { documentId, position, span, passage })}
      >
        {words.inDocument}
      </Button>
    </>
  );
}
