import type { Draft, Intake, Job } from "../api/types";

/** What Step 1 keeps in a draft's `step1`. */
export interface Plan {
  intent: string;
  /** The intake's restatement, which the table reads in place of the intent. */
  brief: string | null;
  seating: boolean;
  seats: string[];
  mode: Job["orchestrationMode"];
  model: string | null;
  /** Kept beside the step, as the draft's own. */
  documentIds: string[];
  blindOpening: boolean;
  budget: string;
  budgetUnit: "tokens" | "dollars";
  /** Answers to the intake that are not yet sent, by question. */
  answers: Record<string, string>;
}

export type Round = Intake & { message: string };

const text = (value: unknown) => (typeof value === "string" ? value : null);
const list = (value: unknown): unknown[] => (Array.isArray(value) ? value : []);

/** Any client may have written the step, so nothing in it is taken on trust. */
export function planOf(draft: Draft | undefined): Plan {
  const stored = draft?.step1 ?? {};
  const answers = Object.entries(Object(stored.answers)).filter(([, answer]) => text(answer));
  return {
    intent: text(stored.intent) ?? "",
    brief: text(stored.brief),
    seating: typeof stored.seating === "boolean" ? stored.seating : Boolean(draft?.jobId),
    seats: list(stored.seats).filter((seat) => typeof seat === "string"),
    mode: stored.mode === "chain" ? "chain" : "recommend",
    model: text(stored.model),
    documentIds: draft?.documentIds ?? [],
    blindOpening: stored.blindOpening !== false,
    budget: text(stored.budget) ?? "",
    budgetUnit: stored.budgetUnit === "dollars" ? "dollars" : "tokens",
    answers: Object.fromEntries(answers) as Plan["answers"],
  };
}

/** The intake's exchange, unless the intent has been rewritten since. */
export function roundsOf(draft: Draft | undefined, intent: string): Round[] {
  const rounds = list(draft?.step1?.intake) as Partial<Round>[];
  const isWhole = rounds.every((each) => Array.isArray(each?.questions) && Array.isArray(each.recommendedAgents));
  return isWhole && rounds[0]?.message === intent.trim() ? (rounds as Round[]) : [];
}

/** Undefined if what was typed is no amount. It may be typed as 50,000, ５００００ or $2.50. */
export function budgetOf({ budget, budgetUnit }: Plan) {
  const typed = budget.normalize("NFKC").replace(/[\s$]|,(?=\d{3}\b)/g, "");
  if (!typed) return null;
  const amount = /^\d*\.?\d+$/.test(typed) ? Number(typed) : 0;
  if (budgetUnit === "dollars") return amount > 0 ? { maxCostUsd: amount } : undefined;
  return amount > 0 && !typed.includes(".") ? { maxTokens: amount } : undefined;
}
