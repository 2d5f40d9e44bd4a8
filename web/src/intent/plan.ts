import type { Draft, Intake, Job } from "../api/types";

/** By question. */
export type Answers = Record<string, string>;

/** What Step 1 keeps in a draft's `step1`. */
export interface Plan {
  intent: string;
  /** All answers to the intake, sent or not. */
  answers: Answers;
  /** The answers as the intake last read them. */
  answersRead: Answers | null;
  /** The intake's call under way, which any page that opens the draft joins. With no message, it reads the intent. */
  asking: { key: string; message: string | null } | null;
  /** What the table is to discuss. Null for the intent itself. */
  brief: string | null;
  /** The user's own words as they stood when the brief was made. */
  briefOf: string;
  briefEdited: boolean;
  seating: boolean;
  seats: string[];
  /** By the user, so no recommendation replaces them. */
  seatsChosen: boolean;
  mode: Job["orchestrationMode"];
  model: string | null;
  /** Kept beside the step, as the draft's own. */
  documentIds: string[];
  blindOpening: boolean;
  budget: string;
  budgetUnit: "tokens" | "dollars";
}

export type Round = Intake & { message: string };

const text = (value: unknown) => (typeof value === "string" ? value : null);
const flag = (value: unknown) => (typeof value === "boolean" ? value : null);
const list = (value: unknown): unknown[] => (Array.isArray(value) ? value : []);

/** Any client may have written the step, so nothing in it is taken on trust, and what it lacks is worked out. */
export function planOf(draft: Draft | undefined): Plan {
  const stored = draft?.step1 ?? {};
  const rounds = roundsOf(draft);
  const last = rounds.at(-1);
  const intent = text(stored.intent) ?? "";
  const answers = draft?.answers ?? {};
  const read = Object.entries(Object(stored.answersRead)).filter(([, answer]) => text(answer));
  const brief = text(stored.brief);
  const seats = list(stored.seats).filter((seat) => typeof seat === "string");
  const { key, message } = Object(stored.asking);
  return {
    intent,
    answers,
    answersRead: stored.answersRead ? (Object.fromEntries(read) as Answers) : last ? answers : null,
    asking: text(key) ? { key, message: text(message) } : null,
    brief,
    briefOf:
      text(stored.briefOf) ?? (brief === null ? "" : ownWords({ intent: rounds[0]?.message ?? intent, answers })),
    briefEdited: brief !== null && (flag(stored.briefEdited) ?? brief !== last?.intent),
    seating: flag(stored.seating) ?? Boolean(draft?.jobId),
    seats,
    seatsChosen: flag(stored.seatsChosen) ?? (seats.length > 0 && `${seats}` !== `${last?.recommendedAgents}`),
    mode: stored.mode === "chain" ? "chain" : "recommend",
    model: text(stored.model),
    documentIds: draft?.documentIds ?? [],
    blindOpening: stored.blindOpening !== false,
    budget: text(stored.budget) ?? "",
    budgetUnit: stored.budgetUnit === "dollars" ? "dollars" : "tokens",
  };
}

export function roundsOf(draft: Draft | undefined): Round[] {
  const rounds = list(draft?.step1?.intake) as Partial<Round>[];
  const isWhole = (round: Partial<Round>) =>
    [round?.message, round?.intent].every((each) => typeof each === "string") &&
    [round.questions, round.recommendedAgents].every(Array.isArray);
  return rounds.every(isWhole) ? (rounds as Round[]) : [];
}

export const answerTo = (answers: Answers, question: string) =>
  Object.hasOwn(answers, question) ? (answers[question] as string) : "";

/** Each answer after its question, as the service reads them. */
export function asMessage(answers: Answers, questions = Object.keys(answers)): string {
  return questions
    .filter((question) => answerTo(answers, question).trim())
    .toSorted((one, other) => Number(Boolean(one)) - Number(Boolean(other)))
    .map((question) => `${question} ${answerTo(answers, question).trim()}`.trim())
    .join("\n");
}

export const ownWords = ({ intent, answers }: Pick<Plan, "intent" | "answers">) =>
  `${intent.trim()}\n\n${asMessage(answers)}`.trim();

/** Whether the intake has read the intent, and the answers to its earlier questions, as they now stand. */
export function isRead({ intent, answers, answersRead }: Plan, rounds: Round[]): boolean {
  const open = rounds.at(-1)?.questions.map(({ question }) => question) ?? [];
  const earlier = Object.keys(answers).filter((question) => !open.includes(question));
  return (
    rounds[0]?.message.trim() === intent.trim() && asMessage(answers, earlier) === asMessage(answersRead ?? {}, earlier)
  );
}

/** The intake's restatement of the user's words as they now stand, or else those words. */
export function freshBrief(plan: Plan, rounds: Round[]): Pick<Plan, "brief" | "briefOf" | "briefEdited"> {
  const last = rounds.at(-1);
  const brief = last?.ready && isRead(plan, rounds) ? last.intent : ownWords(plan);
  return { brief: brief === plan.intent.trim() ? null : brief, briefOf: ownWords(plan), briefEdited: false };
}

/** Goes on to the seats. What the intake proposes replaces only what the user has left alone. */
export function toSeats(plan: Plan, rounds: Round[]): Partial<Plan> {
  const recommended = rounds.at(-1)?.recommendedAgents ?? [];
  return {
    seating: true,
    asking: null,
    ...(!plan.briefEdited && freshBrief(plan, rounds)),
    ...(!plan.seatsChosen && recommended.length > 0 && { seats: recommended }),
  };
}

/** Undefined if what was typed is no amount. It may be typed as 50,000, ５００００ or $2.50. */
export function budgetOf({ budget, budgetUnit }: Plan) {
  const typed = budget.normalize("NFKC").replace(/[\s$]|,(?=\d{3}\b)/g, "");
  if (!typed) return null;
  const amount = /^\d*\.?\d+$/.test(typed) ? Number(typed) : 0;
  if (budgetUnit === "dollars") return amount > 0 ? { maxCostUsd: amount } : undefined;
  return amount > 0 && !typed.includes(".") ? { maxTokens: amount } : undefined;
}
