import { Link } from "wouter";
import { useDecisions } from "../api/queries";
import { decisionPath } from "../app/paths";
import { usePageTitle } from "../app/title";
import { useWords } from "../i18n";
import { useDecisionWords } from "../i18n/decisions";
import { day } from "../lib/format";
import { Awaited, Badge } from "../ui/Notice";
import { isDue } from "./decision";
import { ReviewPage } from "./ReviewPage";

export default function DecisionsPage({ draftId }: { draftId?: string }) {
  return (
    <div className="mx-auto w-full max-w-3xl space-y-5 px-4 pt-6 pb-16 sm:pt-10">
      {draftId ? <ReviewPage key={draftId} draftId={draftId} /> : <Decisions />}
    </div>
  );
}

/** Those that are due come first. */
function Decisions() {
  const words = useDecisionWords();
  const { header, locale } = useWords();
  const query = useDecisions();
  const decisions = query.data?.toSorted((one, other) => Number(isDue(other)) - Number(isDue(one)));
  usePageTitle(header.decisions);
  return (
    <>
      <div>
        <h1 className="font-semibold text-2xl tracking-tight">{header.decisions}</h1>
        <p className="mt-1 text-muted text-sm">{decisions?.length === 0 ? words.none : words.lead}</p>
      </div>
      {!decisions && <Awaited query={query} />}
      <ul className="card divide-y empty:hidden">
        {decisions?.map((decision) => (
          <li key={decision.draftId}>
            <Link href={decisionPath(decision.draftId)} className="block rounded-2xl px-4 py-3 hover:bg-paper">
              <span className="line-clamp-2 font-medium">{decision.choice}</span>
              <span className="flex flex-wrap items-center gap-x-3 text-[13px] text-muted">
                <span className="min-w-0 flex-1 basis-40 truncate">{decision.title}</span>
                {day(decision.decidedAt, locale)}
                {isDue(decision) ? (
                  <Badge tone="warn">{words.due}</Badge>
                ) : decision.reviewedAt ? (
                  <Badge tone="good">{words.reviewed}</Badge>
                ) : (
                  decision.reviewOn && <Badge>{words.lookAgain(day(decision.reviewOn, locale))}</Badge>
                )}
              </span>
            </Link>
          </li>
        ))}
      </ul>
    </>
  );
}
