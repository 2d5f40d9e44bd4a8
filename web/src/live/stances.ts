import type { Bubble, Position, Vote } from "../api/types";
import type { Words } from "../i18n/words";
import type { Talk } from "./talk";

type Stance = Position["stance"];
export type Stances = Pick<Talk, "bubbles" | "vote" | "phase">;

const plain = (proposal?: string | null) =>
  (proposal ?? "")
    .toLowerCase()
    .replace(/\s/g, "")
    .replace(/[.。]+$/, "");

/** The leader's turn that holds the proposal before the table. */
export const proposing = (bubbles: Bubble[]) => bubbles.findLast((bubble) => bubble.ledger?.proposal);

/** By seat: its ballot, or else what it last said of the proposal that stands. As in `roundtable/talk/stances.py`. */
export function standingPositions({ bubbles, vote }: Stances): Map<string, Position> {
  let positions = new Map<string, Position>();
  let proposal: string | undefined;
  for (const bubble of bubbles) {
    if (bubble.ledger?.proposal && plain(bubble.ledger.proposal) !== proposal) {
      proposal = plain(bubble.ledger.proposal);
      positions = new Map();
    }
    if (bubble.position) positions.set(bubble.agentId, bubble.position);
    // Only a ballot supports a summing-up. Those of a talk that has reopened are no longer told.
    if (bubble.closes) {
      const isLast = bubble === bubbles.at(-1);
      positions = new Map([...positions].filter(([, { stance }]) => isLast && stance === "object"));
    }
  }
  for (const { agentId, stance, reason } of vote?.ballots ?? []) {
    if (stance) positions.set(agentId, { stance, reason, proposal: vote?.proposal ?? null });
  }
  return positions;
}

/** Such as "2 agree, 1 with a reservation". */
export function tally(stances: (Stance | null)[], words: Words["vote"]): string {
  const count = (kind: Stance | null) => stances.filter((stance) => stance === kind).length;
  return (["agree", "reserve", "object", null] as const)
    .flatMap((kind) => (count(kind) ? words.count[kind ?? "none"](count(kind)) : []))
    .join(words.and);
}

export const tallyOf = (vote: Vote | null | undefined, words: Words["vote"]) =>
  vote
    ? tally(
        vote.ballots.map((ballot) => ballot.stance),
        words,
      )
    : words.none;

/** Whether the talk has come to its end, with a vote or without. */
export const hasClosed = ({ phase }: Stances) => ["consensus", "report_drawing", "report_done"].includes(phase);

/** The vote once the talk has closed, and until then the stances on the proposal that stands. */
export function standingInWords(talk: Talk, words: Words["vote"]): string {
  if (hasClosed(talk)) return tallyOf(talk.vote, words);
  const positions = standingPositions(talk);
  return (
    tally(
      talk.nodes.flatMap(({ agentId }) => positions.get(agentId)?.stance ?? []),
      words,
    ) || words.noneYet
  );
}
