import { keepPreviousData, useQuery } from "@tanstack/react-query";
import clsx from "clsx";
import { ChevronLeft, ChevronRight, Download } from "lucide-react";
import { useEffect, useRef, useState } from "react";
import { api, ok } from "../api/client";
import { useDocument } from "../api/queries";
import type { Excerpt, KnownDocument } from "../api/types";
import { useWords } from "../i18n";
import { placeOf } from "../sources/SourceDialog";
import { buttonClass, IconButton } from "../ui/Button";
import { Dialog, DialogFooter } from "../ui/Dialog";
import { Awaited, Centered, Notice } from "../ui/Notice";
import { DocumentText } from "./DocumentText";
import { DownloadLink } from "./DownloadLink";
import { Warnings } from "./Remarks";
import { type Viewing, viewing } from "./viewing";

const PAGE = 100;

/** A document as the table reads it. */
export default function Viewer({ documentId, position, span, passage }: Viewing) {
  const words = useWords().knowledge;
  const found = useDocument(documentId);
  const place = useQuery({
    queryKey: ["documents", "place", documentId, position, passage],
    async queryFn() {
      if (position || !passage) return position ?? 0;
      const query = { q: passage.slice(0, 2000), k: 1, documentId: [documentId] };
      return (await ok(api.GET("/api/knowledge/search", { params: { query } })))[0]?.position ?? 0;
    },
  });
  return (
    <Dialog
      title={found.data?.fileName ?? words.title}
      subtitle={words.asRead}
      size="large"
      onClose={() => viewing.set(null)}
    >
      {found.data === null ? (
        <Centered>{words.deleted}</Centered>
      ) : found.data && place.data !== undefined ? (
        <Pages known={found.data} first={place.data} last={place.data + (span ?? 1) - 1} />
      ) : (
        <Awaited query={found.error ? found : place} />
      )}
    </Dialog>
  );
}

/** The passages from `first` to `last` are marked. */
function Pages({ known, first, last }: { known: KnownDocument; first: number; last: number }) {
  const { knowledge, sources } = useWords();
  const [page, setPage] = useState(Math.floor(Math.max(first - 1, 0) / PAGE));
  const pages = Math.ceil(known.passages / PAGE);
  const params = { path: { document_id: known.id }, query: { position: page * PAGE + 1 } };
  const excerpts = useQuery({
    queryKey: ["documents", "excerpts", params],
    queryFn: () => ok(api.GET("/api/knowledge/documents/{document_id}/excerpts", { params })),
    placeholderData: keepPreviousData,
  });
  const body = useRef<HTMLElement>(null);
  useEffect(() => {
    if (!excerpts.data) return;
    body.current?.scrollTo(0, 0);
    body.current?.querySelector("[aria-current=true]")?.scrollIntoView({ block: "center" });
  }, [excerpts.data]);
  const isMarked = (position: number) => position >= first && position <= last;
  const placeAt = (excerpt?: Excerpt) => (excerpt ? placeOf(excerpt, sources) : "");
  return (
    <>
      <section
        ref={body}
        aria-label={known.fileName}
        tabIndex={0}
        className="space-y-2 overflow-y-auto px-3 pb-5 sm:px-4"
      >
        {known.warnings.length > 0 && (
          <Notice tone="warn">
            <Warnings warnings={known.warnings} />
          </Notice>
        )}
        {!excerpts.data && <Awaited query={excerpts} />}
        {excerpts.data?.map((each, index, all) => {
          const position = each.position ?? 1;
          const isCurrent = !each.span && isMarked(position);
          return (
            <div
              key={position}
              aria-current={isCurrent}
              className={clsx("rounded-lg px-2", isCurrent && "bg-warn-soft py-2")}
            >
              {placeAt(each) !== placeAt(all[index - 1]) && <p className="eyebrow mt-2 mb-1">{placeAt(each)}</p>}
              <DocumentText text={each.markdown} marked={each.span ? (row) => isMarked(position + row) : undefined} />
            </div>
          );
        })}
      </section>
      <DialogFooter>
        {pages > 1 && (
          <div className="mr-auto flex items-center gap-1 text-muted text-sm">
            <IconButton
              icon={ChevronLeft}
              label={knowledge.previous}
              disabled={!page}
              onClick={() => setPage(page - 1)}
            />
            <span role="status">{`${page + 1} / ${pages}`}</span>
            <IconButton
              icon={ChevronRight}
              label={knowledge.next}
              disabled={page + 1 >= pages}
              onClick={() => setPage(page + 1)}
            />
          </div>
        )}
        <DownloadLink documentId={known.id} className={buttonClass()}>
          <Download size={16} />
          {sources.download}
        </DownloadLink>
      </DialogFooter>
    </>
  );
}
