import { FileText, Handshake } from "lucide-react";
import { type ChainNode, isLive } from "../api/types";
import type { Words } from "../i18n/words";
import { hasClosed } from "../live/stances";
import { isVoting, type Talk } from "../live/talk";
import { LOOKS, type Look, looksAt } from "../seats/looks";

export interface Stage extends Look {
  id: string;
  name: string;
  state: ChainNode["state"];
}

/** The leader, the seats in their order, the close and the report. A job that has ended has no active stage. */
export function stagesOf(talk: Talk, words: Words["chain"], isFixedOrder: boolean): Stage[] {
  const { phase, status } = talk;
  const isMoving = isLive(status) && status !== "queued";
  const state = (active: boolean, done: boolean) => (active && isMoving ? "active" : done ? "done" : "pending");
  const isLeading = (phase === "initializing" && !isFixedOrder) || (phase === "leader_thinking" && !isVoting(talk));
  // In a fixed order the leader speaks last, and so is still to come in each round.
  const heard = isFixedOrder ? talk.bubbles.slice(-1) : talk.bubbles;
  const hasLed = heard.some((bubble) => bubble.role === "leader");
  const leader: Stage = { id: ":leader", name: words.leader, ...LOOKS.leader, state: state(isLeading, hasLed) };
  const seats = seatStages(talk.nodes);
  return [
    ...(isFixedOrder ? [...seats, leader] : [leader, ...seats]),
    {
      id: ":consensus",
      name: words.consensus,
      icon: Handshake,
      hue: 155,
      state: state(phase === "consensus" || isVoting(talk), hasClosed(talk)),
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

/** A seat that comes twice has a stage for each time. */
function seatStages(nodes: ChainNode[]): Stage[] {
  const looks = looksAt(nodes);
  const places = nodes.flatMap((node) =>
    (node.places ?? [node]).map(({ order, state }, time) => ({
      ...(looks.get(node.agentId) as Look),
      id: time ? `${node.agentId}:${time + 1}` : node.agentId,
      name: node.name,
      order,
      state,
    })),
  );
  return places.toSorted((one, other) => one.order - other.order);
}
