import { keepPreviousData, useMutation, useQuery } from "@tanstack/react-query";
import { FileText, X } from "lucide-react";
import { decisionAsDocument, documentOrNull, listDocuments, useDecisions, useDocuments } from "../api/queries";
import { useWords } from "../i18n";
import { DropZone } from "../knowledge/DropZone";
import { earlierVersions } from "../knowledge/versions";
import { Button } from "../ui/Button";
import { Chip } from "../ui/fields";
import { Notice } from "../ui/Notice";
import type { Planning } from "./usePlan";

const CHOOSER = "field h-9 w-64 truncate rounded-full py-0 text-muted text-sm";

export const attachedQuery = (ids: string[]) => ({
  queryKey: ["documents", "attached", ids],
  async queryFn() {
    // The list holds only the newest, so one that it lacks is asked for by itself.
    const listed = ids.length ? await listDocuments() : [];
    const found = await Promise.all(ids.map((id) => listed.find((each) => each.id === id) ?? documentOrNull(id)));
    return { present: found.filter((each) => each !== null), deleted: ids.filter((_, at) => !found[at]) };
  },
});

export function useAttached(ids: string[]) {
  const { present = [], deleted = [] } =
    useQuery({ ...attachedQuery(ids), placeholderData: keepPreviousData }).data ?? {};
  return { present: present.filter(({ id }) => ids.includes(id)), deleted: deleted.filter((id) => ids.includes(id)) };
}

export function Attachments({ planning: { plan, edit, editor } }: { planning: Planning }) {
  const { intent: words, knowledge } = useWords();
  const known = useDocuments().data ?? [];
  const { present: attached, deleted } = useAttached(plan.documentIds);
  const others = known.filter(({ id, replacedBy }) => !replacedBy && !plan.documentIds.includes(id));
  const earlier = earlierVersions(known);
  const nameOf = (id: string, fileName: string) => (earlier.has(id) ? `${fileName} · ${knowledge.earlier}` : fileName);
  const attach = (id: string, replaced?: string) =>
    edit(({ documentIds }) => ({
      documentIds: [...new Set([...documentIds, id])].filter((each) => each !== replaced),
    }));
  const decisions = useDecisions().data ?? [];
  const recalling = useMutation({ mutationFn: decisionAsDocument, onSuccess: ({ id }) => attach(id) });
  const detach = (...ids: string[]) => edit({ documentIds: plan.documentIds.filter((id) => !ids.includes(id)) });
  return (
    <section aria-label={words.documents} className="space-y-2">
      <DropZone label={words.attach} onAdded={({ id }, replaced) => attach(id, replaced)} queue={editor.uploads} />
      {deleted.length > 0 && (
        <Notice tone="warn">
          <p className="mb-1.5">{words.deletedDocuments(deleted.length)}</p>
          <Button className="text-ink" onClick={() => detach(...deleted)}>
            {words.goOnWithout}
          </Button>
        </Notice>
      )}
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
            className={CHOOSER}
          >
            <option value="">{words.fromKnowledge}</option>
            {others.map(({ id, fileName }) => (
              <option key={id} value={id}>
                {nameOf(id, fileName)}
              </option>
            ))}
          </select>
        )}
        {decisions.length > 0 && (
          <select
            aria-label={words.fromDecisions}
            value=""
            onChange={(event) => recalling.mutate(event.target.value)}
            className={CHOOSER}
          >
            <option value="">{words.fromDecisions}</option>
            {decisions.map(({ draftId, title }) => (
              <option key={draftId} value={draftId}>
                {title}
              </option>
            ))}
          </select>
        )}
      </div>
    </section>
  );
}
