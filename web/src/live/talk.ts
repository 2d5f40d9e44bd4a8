import type { Bubble, ChainNode, JobEvent, ModelWait, Phase, Question, Status, Step3, Vote } from "../api/types";

export interface Speech {
  turn: number;
  attempt: number;
  agentId: string;
  text: string;
}

/** A job as its events have told it so far. It has no status until the first of them. */
export interface Talk {
  connection: "open" | "lost" | "gone";
  status?: Status;
  phase: Phase;
  cycle: number;
  nodes: ChainNode[];
  activeAgentId: string | null;
  vote: Vote | null;
  modelWait?: ModelWait | null;
  bubbles: Bubble[];
  speech?: Speech;
  question?: Question;
  step3?: Step3;
  error?: string;
}

export const UNHEARD: Talk = {
  connection: "open",
  phase: "initializing",
  cycle: 0,
  nodes: [],
  activeAgentId: null,
  vote: null,
  bubbles: [],
};

export function hear(talk: Talk, event: JobEvent): Talk {
  switch (event.type) {
    case "status":
      return {
        ...talk,
        status: event.status,
        question: event.status === "awaiting_input" ? talk.question : undefined,
        modelWait: event.status === "running" ? talk.modelWait : null,
        speech: event.status === "running" ? talk.speech : undefined,
      };
    case "phase":
      return { ...talk, phase: event.phase, cycle: event.cycle };
    case "chain":
      return { ...talk, nodes: event.nodes };
    case "active":
      return { ...talk, activeAgentId: event.agentId };
    case "vote":
      return { ...talk, vote: event.vote };
    case "waiting":
      return { ...talk, modelWait: event.modelWait };
    case "clarification":
      return { ...talk, question: event };
    case "dialogue":
      return { ...talk, bubbles: [...talk.bubbles, event.bubble], speech: undefined };
    case "delta": {
      const goesOn = talk.speech?.turn === event.turn && talk.speech.attempt === event.attempt;
      return { ...talk, speech: { ...event, text: (goesOn ? talk.speech?.text : "") + event.text } };
    }
    case "done":
      return { ...talk, step3: event.step3 };
    case "error":
      return { ...talk, error: event.detail };
    default:
      return talk; // A kind that is not shown, or that a newer service has added.
  }
}

export function isOver(talk: Talk): boolean {
  return talk.status === "cancelled" || talk.step3 !== undefined || talk.error !== undefined;
}

/** The leader keeps the floor while the seats vote on its summing-up. */
export function isVoting({ status, phase, bubbles }: Talk): boolean {
  return status === "running" && phase === "leader_thinking" && Boolean(bubbles.at(-1)?.closes);
}

/** The seat's closing line is taken off when its turn is stored, so it is not shown on the way either. */
export function spokenSoFar(talk: Talk): string {
  return talk.speech?.text.replace(/\n[*_\s]{0,8}(?:POSITION|立场)[*_]{0,2}[:：][^\n]*\s{0,8}$/i, "") ?? "";
}
