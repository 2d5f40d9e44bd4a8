import { FileText, Handshake } from "lucide-react";
import { type ChainNode, isLive } from "../api/types";
import type { Words } from "../i18n/words";
import type { Talk } from "../live/talk";
import { LOOKS, type Look, looksAt } from "../seats/looks";

export interface Stage extends Look {
  id: string;
  name: string;
  state: ChainNode["state"];
}

/** The leader, the seats, the close and the report. A job that has ended has no active stage. */
export function stagesOf(talk: Talk, words: Words["chain"]): Stage[] {
  const { phase, status } = talk;
  const isMoving = isLive(status) && status !== "queued";
  const state = (active: boolean, done: boolean) => (active && isMoving ? "active" : done ? "done" : "pending");
  const isLeading = phase === "initializing" || phase === "leader_thinking";
  const hasLed = !isLeading || talk.bubbles.some((bubble) => bubble.role === "leader");
  const looks = looksAt(talk.nodes);
  return [
    { id: ":leader", name: words.leader, ...LOOKS.leader, state: state(isLeading, hasLed) },
    ...talk.nodes.map(({ agentId, name, state }) => ({ id: agentId, name, state, ...(looks.get(agentId) as Look) })),
    {
      id: ":consensus",
      name: words.consensus,
      icon: Handshake,
      hue: 155,
      state: state(phase === "consensus", ["consensus", "report_drawing", "report_done"].includes(phase)),
    },
    {
      id: ":report",
      name: words.report,
      icon: FileText,
      hue: 195,
      state: state(phase === "report_drawing", phase === "report_done"),
    },
  ];
}
