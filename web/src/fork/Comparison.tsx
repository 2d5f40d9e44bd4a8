import { skipToken, useQuery } from "@tanstack/react-query";
import { ArrowRight } from "lucide-react";
import type { ReactNode } from "react";
import { Link } from "wouter";
import { api, hasCode, ofDraft, ok } from "../api/client";
import { useDraft } from "../api/queries";
import { type Draft, isLive, type Position, type Source, type StopReason } from "../api/types";
import { draftPath } from "../app/paths";
import { useWords } from "../i18n";
import { Citable } from "../sources/citations";
import { StanceBadge } from "../table/TurnView";
import { buttonClass } from "../ui/Button";
import { Markdown } from "../ui/Markdown";
import { Awaited, Badge, Notice } from "../ui/Notice";

/** The part of a report's JSON export that is compared. */
interface Conclusion {
  title: string;
  summary: string;
  stopReason: StopReason;
  consensusPercentage: number;
  content: { recommendation: string; reasons: string[] } | null;
  evidence: { sources: Source[]; figures: { text: string; found: boolean }[] } | null;
  seats: { agentId: string; name: string; position: Position | null }[];
}

type Origin = NonNullable<Draft["forkedFrom"]>;

function useConclusion(draft: Draft | undefined) {
  async function read(id: string) {
    const params = { ...ofDraft(id).params, query: { format: "json" as const } };
    return (await ok(api.GET("/api/roundtable-drafts/{draft_id}/report", { params }))) as unknown as Conclusion;
  }
  return useQuery({
    queryKey: ["conclusion", draft?.id, draft?.jobId, draft?.status],
    queryFn: draft?.step3 ? () => read(draft.id) : skipToken,
  });
}

export function Comparison({ draft, origin }: { draft: Draft; origin: Origin }) {
  const words = useWords().fork;
  const original = useDraft(origin.draftId);
  const isGone = hasCode(original.error, "not_found");
  const before = useConclusion(original.data).data;
  return (
    <div className="space-y-5 pb-12">
      <div>
        <h1 className="font-semibold text-2xl tracking-tight">{words.compareTitle}</h1>
        <p className="mt-1 text-muted text-sm">{words.origin(origin.afterTurn)}</p>
        {origin.message && (
          <p className="mt-3 whitespace-pre-wrap rounded-xl bg-accent-soft px-4 py-2.5">{origin.message}</p>
        )}
      </div>
      <div className="grid gap-4 md:grid-cols-2">
        <Side label={words.original}>
          {original.data ? (
            <Outcome draft={original.data} />
          ) : isGone ? (
            <p className="text-muted">{words.gone}</p>
          ) : (
            <Awaited query={original} />
          )}
        </Side>
        <Side label={words.fork}>
          <Outcome draft={draft} before={before} />
        </Side>
      </div>
    </div>
  );
}

/** The two share their rows, so that like stands beside like. */
function Side({ label, children }: { label: string; children: ReactNode }) {
  return (
    <section
      aria-label={label}
      className="card grid min-w-0 content-start gap-4 p-5 *:min-w-0 md:row-span-5 md:grid-rows-subgrid"
    >
      <p className="eyebrow -mb-2">{label}</p>
      {children}
    </section>
  );
}

function Outcome({ draft, before }: { draft: Draft; before?: Conclusion }) {
  const { fork, stopReason, table, report, intent } = useWords();
  const query = useConclusion(draft);
  const conclusion = query.data;
  if (draft.step3 && !conclusion) return <Awaited query={query} />;
  const link = (
    <Link href={draftPath(draft.id, conclusion ? 3 : 2)} className={`${buttonClass()} w-fit`}>
      {conclusion ? table.openReport : intent.toTable}
      <ArrowRight size={16} />
    </Link>
  );
  if (!conclusion) {
    return (
      <div className="space-y-4">
        <p className="text-muted">{isLive(draft.status) ? intent.underWay : report.none}</p>
        {link}
      </div>
    );
  }
  const { title, summary, content, seats, consensusPercentage } = conclusion;
  const unfound = conclusion.evidence?.figures.filter((figure) => !figure.found).map((figure) => figure.text) ?? [];
  const stanceBefore = (id: string) => before?.seats.find((seat) => seat.agentId === id)?.position?.stance;
  return (
    <>
      <div>
        <h2 className="font-semibold text-lg leading-snug">{title}</h2>
        <p className="text-muted text-sm">{`${stopReason[conclusion.stopReason]} · ${table.consensus} ${consensusPercentage}%`}</p>
      </div>
      <div className="space-y-3">
        <Citable value={conclusion.evidence?.sources}>
          <Markdown
            text={
              content ? [content.recommendation, "", ...content.reasons.map((each) => `- ${each}`)].join("\n") : summary
            }
          />
        </Citable>
        {unfound.length > 0 && <Notice tone="warn">{fork.unfound(unfound)}</Notice>}
      </div>
      <ul className="space-y-2.5 border-t pt-4 text-sm">
        {seats.map(({ agentId, name, position }) => (
          <li key={agentId}>
            <p className="flex flex-wrap items-center gap-2">
              <span className="font-medium">{name}</span>
              {position ? <StanceBadge stance={position.stance} /> : <Badge>{table.noPosition}</Badge>}
              {stanceBefore(agentId) && stanceBefore(agentId) !== position?.stance && <Badge>{fork.changed}</Badge>}
            </p>
            <p className="text-muted">{position?.reason}</p>
          </li>
        ))}
      </ul>
      {link}
    </>
  );
}
