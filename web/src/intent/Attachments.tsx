import { FileText, X } from "lucide-react";
import { useDocuments } from "../api/queries";
import { useWords } from "../i18n";
import { DropZone } from "../knowledge/DropZone";
import { earlierVersions } from "../knowledge/versions";
import { Chip } from "../ui/fields";
import type { Plan } from "./plan";
import type { Planning } from "./usePlan";

/** Those that still exist. */
export function useAttachedIds({ documentIds }: Plan): string[] {
  const known = useDocuments().data;
  return documentIds.filter((id) => !known || known.some((document) => document.id === id));
}

export function Attachments({ planning: { plan, edit, uploads } }: { planning: Planning }) {
  const { intent: words, knowledge } = useWords();
  const known = useDocuments().data ?? [];
  const attached = known.filter(({ id }) => plan.documentIds.includes(id)).toReversed();
  const others = known.filter(({ id }) => !plan.documentIds.includes(id));
  const earlier = earlierVersions(known);
  const nameOf = (id: string, fileName: string) => (earlier.has(id) ? `${fileName} · ${knowledge.earlier}` : fileName);
  const attach = (id: string) => edit(({ documentIds }) => ({ documentIds: [...new Set([...documentIds, id])] }));
  const detach = (id: string) => edit({ documentIds: plan.documentIds.filter((each) => each !== id) });
  return (
    <section aria-label={words.documents} className="space-y-2">
      <DropZone label={words.attach} onAdded={({ id }) => attach(id)} queue={uploads} />
      <div className="flex flex-wrap gap-2 empty:hidden">
        {attached.map(({ id, fileName }) => (
          <Chip key={id} aria-label={words.detach(fileName)} onClick={() => detach(id)}>
            <FileText size={15} className="text-accent" />
            {nameOf(id, fileName)}
            <X size={14} className="text-muted" />
          </Chip>
        ))}
        {others.length > 0 && (
          <select
            aria-label={words.fromKnowledge}
            value=""
            onChange={(event) => attach(event.target.value)}
            className="field h-9 w-64 truncate rounded-full py-0 text-muted text-sm"
          >
            <option value="">{words.fromKnowledge}</option>
            {others.map(({ id, fileName }) => (
              <option key={id} value={id}>
                {nameOf(id, fileName)}
              </option>
            ))}
          </select>
        )}
      </div>
    </section>
  );
}
