import { FileText, Paperclip } from "lucide-react";
import type { Attachment, Source } from "../api/types";
import { useWords } from "../i18n";
import { viewing } from "../knowledge/viewing";
import { Folded } from "../ui/Folded";
import { openSource, placeOf } from "./SourceDialog";

const TAG = "flex min-h-7 max-w-full items-center gap-1.5 rounded-lg bg-well px-2 text-[13px] hover:text-accent";

/** The sources that a text cites, and folded away, those that its writer only read. */
export function SourceList({ sources }: { sources: readonly Source[] }) {
  const words = useWords().sources;
  const cited = sources.filter((source) => source.cited);
  const read = sources.filter((source) => !source.cited);
  return (
    <>
      {cited.length > 0 && <Tags label={words.title} sources={cited} />}
      {read.length > 0 && (
        <Folded label={words.alsoRead(read.length)}>
          <Tags label={words.alsoRead(read.length)} sources={read} />
        </Folded>
      )}
    </>
  );
}

function Tags({ label, sources }: { label: string; sources: Source[] }) {
  const words = useWords().sources;
  return (
    <ul aria-label={label} className="flex flex-wrap gap-1.5">
      {sources.map((source) => (
        <li key={source.number} className="min-w-0">
          <button type="button" onClick={() => openSource(source)} className={TAG}>
            <span className="font-medium text-accent">{source.number}</span>
            <span className="truncate">{source.title}</span>
            <span className="max-w-32 flex-none truncate text-muted empty:hidden">
              {source.sql ? words.query : placeOf(source, words)}
            </span>
          </button>
        </li>
      ))}
    </ul>
  );
}

/** What the user brought with their words. */
export function DocumentList({ documents = [] }: { documents?: readonly Attachment[] | null }) {
  const words = useWords().intent;
  if (!documents?.length) return null;
  return (
    <ul aria-label={words.documents} className="mt-1.5 flex flex-wrap justify-end gap-1.5">
      {documents.map(({ id, fileName }) => (
        <li key={id} className="min-w-0">
          <button type="button" onClick={() => viewing.set({ documentId: id })} className={TAG}>
            <FileText size={13} />
            <span className="truncate">{fileName}</span>
          </button>
        </li>
      ))}
    </ul>
  );
}

/** `folder` is the route of the workspace that holds them. */
export function FileList({ folder, paths = [] }: { folder: string; paths?: readonly string[] }) {
  const words = useWords().sources;
  if (!paths.length) return null;
  return (
    <ul aria-label={words.files} className="flex flex-wrap gap-1.5">
      {paths.map((path) => (
        <li key={path} className="min-w-0">
          <a href={`${folder}/${path.split("/").map(encodeURIComponent).join("/")}`} download className={TAG}>
            <Paperclip size={13} />
            <span className="truncate">{path}</span>
          </a>
        </li>
      ))}
    </ul>
  );
}
