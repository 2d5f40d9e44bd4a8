import type { Bubble } from "../api/types";
import { useWords } from "../i18n";
import { hasClosed, proposing, type Stances, standingPositions, tallyOf } from "../live/stances";
import { Citable, Citing } from "../sources/citations";
import { Markdown } from "../ui/Markdown";
import { Badge } from "../ui/Notice";
import { StanceBadge } from "./TurnView";

/** What is before the table: the leader's proposal while the talk goes on, and then the vote on it. */
export function Proposal({ talk }: { talk: Stances }) {
  const words = useWords().vote;
  const put = proposing(talk.bubbles);
  const isClosed = hasClosed(talk);
  if (!isClosed && !put) return null;
  const text = talk.vote?.proposal ?? put?.ledger?.proposal;
  const from: Bubble | undefined = talk.vote ? talk.bubbles.at(-1) : put;
  return (
    <section
      aria-label={isClosed ? words.title : words.proposal}
      className="card space-y-2.5 border-accent/40 px-4 py-3.5 sm:px-5"
    >
      <h2 className="font-semibold text-accent">{isClosed ? tallyOf(talk.vote, words) : words.interim}</h2>
      {text && (
        <div>
          {isClosed && <p className="eyebrow">{talk.vote ? words.votedOn : words.lastProposal}</p>}
          <Citable value={from?.sources ?? []}>
            <Markdown text={text} />
          </Citable>
        </div>
      )}
      {isClosed && (talk.vote ? <Ballots talk={talk} /> : <p className="text-muted text-sm">{words.notVoted}</p>)}
    </section>
  );
}

function Ballots({ talk }: { talk: Stances }) {
  const words = useWords().vote;
  const positions = standingPositions(talk);
  return (
    <ul className="space-y-1.5 border-t pt-2.5 text-sm">
      {talk.vote?.ballots.map(({ agentId, name, stance }) => {
        const position = positions.get(agentId);
        return (
          <li key={agentId} className="flex flex-wrap items-baseline gap-x-2">
            <span className="font-medium">{name}</span>
            {stance ? <StanceBadge stance={stance} /> : <Badge>{words.noBallot}</Badge>}
            {!stance && position && <Badge tone="bad">{words.objectionStands}</Badge>}
            <span className="min-w-0 text-muted">
              <Citable value={talk.bubbles.flatMap((bubble) => bubble.sources?.filter(({ cited }) => cited) ?? [])}>
                <Citing text={position?.reason ?? ""} />
              </Citable>
            </span>
          </li>
        );
      })}
    </ul>
  );
}
