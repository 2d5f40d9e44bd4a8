import { Fragment, memo, useEffect, useState } from "react";
import type { Bubble } from "../api/types";
import { useWords } from "../i18n";
import type { Cast } from "./cast";
import { FinishedTurn } from "./TurnView";

const CHARACTERS_AT_FIRST = 2000;
const AT_A_TIME = 3;
const ALWAYS_DRAWN = 10;

interface Props {
  bubbles: Bubble[];
  cast: Cast;
  onFork?: (after: Bubble) => void;
}

/** Enough to fill a screen. */
function roomAtFirst(bubbles: Bubble[]): number {
  let characters = 0;
  const last = bubbles.toReversed().findIndex(({ content }) => {
    characters += content.length;
    return characters > CHARACTERS_AT_FIRST;
  });
  return last < 0 ? ALWAYS_DRAWN : Math.min(last + 1, ALWAYS_DRAWN);
}

/** The finished turns. Reading a long talk's Markdown at once would freeze the page, so the newest come first. */
export const Transcript = memo(function Transcript({ bubbles, cast, onFork }: Props) {
  const { table } = useWords();
  const [room, setRoom] = useState(() => roomAtFirst(bubbles));
  useEffect(() => {
    if (room >= bubbles.length + AT_A_TIME) return;
    const timer = setTimeout(() => setRoom(room + AT_A_TIME));
    return () => clearTimeout(timer);
  }, [room, bubbles.length]);
  const first = Math.max(0, bubbles.length - room);
  return bubbles.slice(first).map((bubble, index) => (
    <Fragment key={bubble.turn}>
      {bubble.cycle > (bubbles[first + index - 1]?.cycle ?? 1) && (
        <p className="flex items-center gap-3 text-muted text-xs before:h-px before:flex-1 before:bg-line after:h-px after:flex-1 after:bg-line">
          {table.cycleMark(bubble.cycle)}
        </p>
      )}
      <div className="turn" data-far={first + index < bubbles.length - ALWAYS_DRAWN}>
        <FinishedTurn bubble={bubble} cast={cast} onFork={onFork} />
      </div>
    </Fragment>
  ));
});
