import { useMemo } from "react";
import type { Bubble, ChainNode } from "../api/types";
import { LOOKS, type Look, looksAt } from "../seats/looks";

export type Cast = (agentId: string) => Look & { name: string };

/** Who is who. It stays the same object while only the nodes' states change, so bubbles are not drawn again. */
export function useCast(nodes: Pick<ChainNode, "agentId" | "name" | "avatarType">[]): Cast {
  const roster = JSON.stringify(nodes.map(({ agentId, name, avatarType }) => ({ agentId, name, avatarType })));
  return useMemo(() => {
    const seats: typeof nodes = JSON.parse(roster);
    const looks = looksAt(seats);
    return (id) => ({
      ...(looks.get(id) ?? LOOKS.general),
      name: seats.find((seat) => seat.agentId === id)?.name ?? id,
    });
  }, [roster]);
}

/** The task that the leader last gave this seat. */
export function taskOf(bubbles: Bubble[], agentId: string): string | undefined {
  const at = bubbles.findLastIndex((bubble) => bubble.role === "leader");
  const alreadyDone = bubbles.slice(at + 1).filter((bubble) => bubble.agentId === agentId).length;
  return bubbles[at]?.dispatches?.filter((each) => each.agentId === agentId)[alreadyDone]?.task;
}
