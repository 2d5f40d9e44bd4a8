import { type UseQueryResult, useQuery } from "@tanstack/react-query";
import { ArrowRight } from "lucide-react";
import { Link } from "wouter";
import { type Draft, isLive } from "../api/types";
import { draftPath } from "../app/paths";
import { useWords } from "../i18n";
import { tallyOf } from "../live/stances";
import { Citable } from "../sources/citations";
import { StanceBadge } from "../table/TurnView";
import { buttonClass } from "../ui/Button";
import { Markdown } from "../ui/Markdown";
import { Awaited, Badge, Notice } from "../ui/Notice";
import { type Conclusion, type Origin, readFork, readOriginal, type Side, suppositionsOf } from "./original";

export function Comparison({ draft, origin }: { draft: Draft; origin: Origin }) {
  const words = useWords().fork;
  const original = useQuery({ queryKey: ["draft", "original", origin.jobId], queryFn: () => readOriginal(origin) });
  const fork = useQuery({
    queryKey: ["conclusion", draft.id, draft.jobId, draft.status],
    queryFn: () => readFork(draft),
  });
  return (
    <div className="space-y-5 pb-12">
      <div>
        <h1 className="font-semibold text-2xl tracking-tight">{words.compareTitle}</h1>
        <p className="mt-1 text-muted text-sm">{words.origin(origin.afterTurn)}</p>
        {[...new Set(suppositionsOf(origin))].map((message) => (
          <p key={message} className="mt-3 whitespace-pre-wrap rounded-xl bg-accent-soft px-4 py-2.5">
            {message}
          </p>
        ))}
      </div>
      <div className="grid gap-4 md:grid-cols-2">
        <Column label={words.original} query={original} />
        <Column label={words.fork} query={fork} before={original.data?.conclusion} />
      </div>
    </div>
  );
}

/** The two share their rows, so that like stands beside like. */
function Column({ label, query, before }: { label: string; query: UseQueryResult<Side | null>; before?: Conclusion }) {
  const words = useWords().fork;
  return (
    <section
      aria-label={label}
      className="card grid min-w-0 content-start gap-4 p-5 *:min-w-0 md:row-span-5 md:grid-rows-subgrid"
    >
      <p className="eyebrow -mb-2">{label}</p>
      {query.data ? (
        <Outcome {...query.data} before={before} />
      ) : query.data === null ? (
        <p className="text-muted">{words.gone}</p>
      ) : (
        <Awaited query={query} />
      )}
    </section>
  );
}

function Outcome({ draftId, status, conclusion, reportUrl, before }: Side & { before?: Conclusion }) {
  const { fork, stopReason, table, report, intent, vote } = useWords();
  const link = reportUrl ? (
    <a href={reportUrl} target="_blank" rel="noreferrer" className={`${buttonClass()} w-fit`}>
      {table.openReport}
      <ArrowRight size={16} />
    </a>
  ) : (
    <Link href={draftPath(draftId, conclusion ? 3 : 2)} className={`${buttonClass()} w-fit`}>
      {conclusion ? table.openReport : intent.toTable}
      <ArrowRight size={16} />
    </Link>
  );
  if (!conclusion) {
    return (
      <div className="space-y-4">
        <p className="text-muted">{isLive(status) ? intent.underWay : report.none}</p>
        {link}
      </div>
    );
  }
  const { title, summary, content, seats } = conclusion;
  const unfound = conclusion.evidence?.figures.filter((figure) => !figure.found).map((figure) => figure.text) ?? [];
  const stanceBefore = (id: string) => before?.seats.find((seat) => seat.agentId === id)?.position?.stance;
  return (
    <>
      <div>
        <h2 className="font-semibold text-lg leading-snug">{title}</h2>
        <p className="text-muted text-sm">{`${stopReason[conclusion.stopReason]} · ${tallyOf(conclusion.vote, vote)}`}</p>
        {conclusion.vote && (
          <p className="mt-1.5 line-clamp-4 text-sm">
            <span className="mr-2 font-medium">{vote.votedOn}</span>
            {conclusion.vote.proposal}
          </p>
        )}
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
