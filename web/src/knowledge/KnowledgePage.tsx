import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { BookOpen, Download, FileText, Trash2 } from "lucide-react";
import { useDeferredValue, useState } from "react";
import { api, ok } from "../api/client";
import { refresh, useDocuments } from "../api/queries";
import type { KnownDocument } from "../api/types";
import { usePageTitle } from "../app/title";
import { useWords } from "../i18n";
import { ago, fileSize } from "../lib/format";
import { Row } from "../settings/Listing";
import { placeOf } from "../sources/SourceDialog";
import { IconButton, iconButtonClass } from "../ui/Button";
import { ConfirmDelete } from "../ui/ConfirmDelete";
import { Awaited, Badge } from "../ui/Notice";
import { DownloadLink } from "./DownloadLink";
import { DropZone } from "./DropZone";
import { UploadQueue } from "./UploadQueue";
import { earlierVersions } from "./versions";
import { viewing } from "./viewing";

const uploads = new UploadQueue();

export default function KnowledgePage() {
  const words = useWords().knowledge;
  const documents = useDocuments();
  const [search, setSearch] = useState("");
  const query = useDeferredValue(search.trim());
  usePageTitle(words.title);
  return (
    <div className="mx-auto w-full max-w-3xl space-y-4 px-4 pt-6 pb-16 sm:pt-10">
      <div>
        <h1 className="font-semibold text-2xl tracking-tight">{words.title}</h1>
        <p className="mt-1 text-muted text-sm">{words.lead}</p>
      </div>
      <DropZone label={words.add} queue={uploads} />
      {!documents.data && <Awaited query={documents} />}
      {documents.data?.length === 0 && <p className="py-10 text-center text-muted">{words.empty}</p>}
      {!!documents.data?.length && (
        <>
          <input
            type="search"
            maxLength={2000}
            aria-label={words.search}
            placeholder={words.search}
            value={search}
            onChange={(event) => setSearch(event.target.value)}
            className="field"
          />
          {query ? <Hits q={query} /> : <Documents documents={documents.data} />}
        </>
      )}
    </div>
  );
}

function Hits({ q }: { q: string }) {
  const { knowledge, sources } = useWords();
  const hits = useQuery({
    queryKey: ["documents", "search", q],
    queryFn: ({ signal }) => ok(api.GET("/api/knowledge/search", { params: { query: { q, k: 10 } }, signal })),
    placeholderData: keepPreviousData,
  });
  if (!hits.data) return <Awaited query={hits} />;
  if (!hits.data.length) return <p className="py-10 text-center text-muted">{knowledge.noHit}</p>;
  return (
    <ul className="card divide-y">
      {hits.data.map((hit, rank) => (
        <Row
          key={rank}
          title={hit.fileName}
          badges={placeOf(hit, sources) && <Badge>{placeOf(hit, sources)}</Badge>}
          detail={<p className="mt-1 whitespace-pre-wrap text-sm">{hit.passage}</p>}
          actions={<IconButton icon={BookOpen} label={sources.inDocument} onClick={() => viewing.set(hit)} />}
        />
      ))}
    </ul>
  );
}

function Documents({ documents }: { documents: KnownDocument[] }) {
  const { knowledge, common, settings, locale } = useWords();
  const [doomed, setDoomed] = useState<KnownDocument>();
  const earlier = earlierVersions(documents);
  async function remove({ id }: KnownDocument) {
    await ok(api.DELETE("/api/knowledge/documents/{document_id}", { params: { path: { document_id: id } } }));
    await refresh("documents");
  }
  return (
    <>
      <ul className="card divide-y">
        {documents.map((each) => (
          <Row
            key={each.id}
            figure={<FileText size={20} className="text-muted" />}
            title={each.fileName}
            badges={
              <>
                {each.replacedBy ? (
                  <Badge>{knowledge.replaced}</Badge>
                ) : (
                  earlier.has(each.id) && <Badge tone="warn">{knowledge.earlier}</Badge>
                )}
                {each.warnings.length > 0 && <Badge tone="warn">{knowledge.warnings(each.warnings.length)}</Badge>}
              </>
            }
            detail={[
              fileSize(each.size),
              knowledge.passages(each.passages),
              ago(each.createdAt, locale, common.justNow),
            ].join(" · ")}
            actions={
              <>
                <IconButton
                  icon={BookOpen}
                  label={knowledge.viewOf(each.fileName)}
                  onClick={() => viewing.set({ documentId: each.id })}
                />
                <DownloadLink
                  documentId={each.id}
                  aria-label={knowledge.downloadOf(each.fileName)}
                  className={iconButtonClass()}
                >
                  <Download size={17} />
                </DownloadLink>
                <IconButton icon={Trash2} label={common.deleteOf(each.fileName)} onClick={() => setDoomed(each)} />
              </>
            }
          />
        ))}
      </ul>
      {doomed && (
        <ConfirmDelete
          title={settings.confirmDelete(doomed.fileName)}
          remove={() => remove(doomed)}
          onClose={() => setDoomed(undefined)}
        >
          {knowledge.deleteBody}
        </ConfirmDelete>
      )}
    </>
  );
}
