/** The threads API speaks LangGraph's wire format, where what an answer rests on is untyped and in snake_case. */
import type { Correction, Source, ThreadMessage } from "../api/types";

/** A mode that ran or is running. `passed` is unset until its answer has been checked. */
export interface Execution {
  mode?: string;
  route_reason?: string;
  fallback?: boolean;
  passed?: boolean;
  reason?: string;
  missing_parts?: string[];
}

interface Metadata {
  mode?: string;
  routing?: Execution[];
  sources?: (Source & { document_id?: string })[];
  files?: string[];
  truncated?: boolean;
  unsourced?: boolean;
  incomplete?: boolean;
  corrections?: Correction[];
  run_id?: string;
}

export function about(answer: ThreadMessage) {
  const { routing = [], sources = [], ...rest } = answer.response_metadata as Metadata;
  return { ...rest, routing, sources: sources.map((source) => ({ ...source, documentId: source.document_id })) };
}

/** The service ends an incomplete or a corrected answer with quoted lines that say so, for clients that show text alone. */
export function textOf(answer: ThreadMessage): string {
  const { incomplete, corrections } = about(answer);
  const text = corrections?.length
    ? answer.content.replace(/\n\n> (?:Corrected: |更正：).*(?=(?:\n\n> .*)*$)/g, "")
    : answer.content;
  return incomplete ? text.replace(/\n\n> .*$/, "") : text;
}

export interface Progress {
  stage: "routing" | "answering" | "tool" | "checking" | "checked";
  execution: number;
  mode?: string;
  reason?: string;
  subject?: string;
  tool?: string;
  passed?: boolean;
  missing_parts?: string[];
}

export function executionsOf(steps: Progress[]): Execution[] {
  const executions = new Map<number, Execution>();
  for (const { stage, execution, mode, reason, passed, missing_parts } of steps) {
    if (stage === "answering") executions.set(execution, { mode, route_reason: reason });
    if (stage === "checked") executions.set(execution, { ...executions.get(execution), passed, reason, missing_parts });
  }
  return [...executions.values()];
}
