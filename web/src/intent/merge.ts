/** Joins what this window has changed in a plan with what another has saved. */
import { answerTo, type Plan } from "./plan";

/** The keys that change together, and one part for each answer. */
const GROUPS = {
  intent: ["intent"],
  brief: ["brief", "briefOf", "briefEdited"],
  seats: ["seats", "seatsChosen"],
  mode: ["mode"],
  model: ["model"],
  documentIds: ["documentIds"],
  blindOpening: ["blindOpening"],
  budget: ["budget", "budgetUnit"],
  seating: ["seating"],
  asking: ["asking"],
  answersRead: ["answersRead"],
} satisfies Record<string, (keyof Plan)[]>;
const ANSWER = "answer:";

export type Part = keyof typeof GROUPS | `${typeof ANSWER}${string}`;

/** Where Step 1 stands, rather than what the table will get. */
const PROGRESS: Part[] = ["seating", "asking", "answersRead"];

const isGroup = (part: Part): part is keyof typeof GROUPS => !part.startsWith(ANSWER);
export const questionOf = (part: Part) => (isGroup(part) ? undefined : part.slice(ANSWER.length));

export function textOf(plan: Plan, part: Part): string {
  if (!isGroup(part)) return answerTo(plan.answers, part.slice(ANSWER.length));
  return part === "budget" ? plan.budget : part === "brief" ? (plan.brief ?? plan.intent) : plan.intent;
}

export function withText(plan: Plan, part: Part, text: string): Plan {
  if (isGroup(part)) return { ...plan, [part]: text };
  return { ...plan, answers: { ...plan.answers, [part.slice(ANSWER.length)]: text } };
}

export function withPart(plan: Plan, part: Part, from: Plan): Plan {
  if (!isGroup(part)) return withText(plan, part, textOf(from, part));
  return { ...plan, ...Object.fromEntries(GROUPS[part].map((key) => [key, from[key]])) };
}

export function differences(one: Plan, other: Plan): Part[] {
  const answers = Object.keys({ ...one.answers, ...other.answers }).map((question) => ANSWER + question);
  const shown = (plan: Plan, part: Part) =>
    isGroup(part) ? JSON.stringify(GROUPS[part].map((key) => plan[key])) : textOf(plan, part);
  return ([...Object.keys(GROUPS), ...answers] as Part[]).filter((part) => shown(one, part) !== shown(other, part));
}

/**
 * Where both changed one text, the plan keeps mine and the part is a clash, for the user to settle.
 * Where both changed one choice, mine is the later, and stands.
 */
export function merge(base: Plan, mine: Plan, theirs: Plan) {
  const edited = differences(base, mine);
  const apart = differences(mine, theirs);
  const news = differences(base, theirs).filter((part) => apart.includes(part));
  const clashes: Part[] = [];
  let plan = mine;
  for (const part of news) {
    const isProposal = (part === "brief" && !mine.briefEdited) || (part === "seats" && !mine.seatsChosen);
    if (part === "seating" && edited.length) continue; // The page must not turn under the user's fingers.
    if (!edited.includes(part) || isProposal) plan = withPart(plan, part, theirs);
    else if (part === "documentIds" || (part === "seats" && mine.mode === "recommend" && theirs.mode === mine.mode))
      plan = { ...plan, [part]: mergeSets(base[part], mine[part], theirs[part]) };
    else if (part === "intent" || part === "brief" || part === "budget" || !isGroup(part)) clashes.push(part);
  }
  return { plan, clashes, hasNews: news.some((part) => !PROGRESS.includes(part)) };
}

function mergeSets(base: string[], mine: string[], theirs: string[]): string[] {
  const kept = (each: string) => !base.includes(each) || (mine.includes(each) && theirs.includes(each));
  return [...new Set([...theirs, ...mine])].filter(kept);
}
