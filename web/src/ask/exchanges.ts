import type { Attachment, Run, ThreadMessage } from "../api/types";
import { about } from "./answers";

export interface Said {
  message: ThreadMessage;
  /** The run of a question that was stopped or that failed. */
  brokenOff?: Run;
}

/** A thread as it is shown: a question that broke off and was asked again stands once. `runs` is newest first. */
export function asShown(messages: ThreadMessage[], runs: Run[]): Said[] {
  const shown: Said[] = [];
  // A question does not name its run, so they are paired from the end. An answer does, and puts the count right.
  let next = 0;
  for (const message of messages.toReversed()) {
    const after = shown.at(-1)?.message;
    const answered = runs.findIndex(({ run_id }) => run_id === about(message).run_id);
    if (answered >= 0) next = answered;
    const run = message.type === "human" ? runs[next++] : undefined;
    const brokenOff =
      after?.type !== "ai" && (run?.status === "error" || run?.status === "interrupted") ? run : undefined;
    if (!(brokenOff && after?.content === message.content)) shown.push({ message, brokenOff });
  }
  return shown.toReversed();
}

/** The user's own words. In a roundtable's thread, the other speakers' turns are `human` too. */
export function questionsIn(said: Said[]): string {
  const own = said.filter(({ message }) => message.type === "human" && !message.additional_kwargs.turn);
  return [...new Set(own.map(({ message }) => message.content))].join("\n\n");
}

export const attachedTo = (message?: ThreadMessage) => (message?.additional_kwargs.documents ?? []) as Attachment[];

/** The ids of those that were attached, or cited in an answer. */
export function documentsIn(said: Said[]): string[] {
  const ids = said.flatMap(({ message }) => [
    ...attachedTo(message).map(({ id }) => id),
    ...about(message).sources.flatMap(({ cited, documentId }) => (cited && documentId) || []),
  ]);
  return [...new Set(ids)];
}
