import { ChevronDown } from "lucide-react";
import { useState } from "react";
import type { Bubble, WorksheetLine } from "../api/types";
import { useWorksheetWords } from "../i18n/worksheet";
import { Citing } from "../sources/citations";
import { amount, titleOf } from "./amounts";

/** What a line rests on, who set it, and what it was before. */
export function Provenance({ line, bubbles }: { line: WorksheetLine; bubbles: readonly Bubble[] }) {
  const words = useWorksheetWords();
  const [isOpen, setOpen] = useState(false);
  function setBy(turn: number) {
    const bubble = bubbles.find((each) => each.turn === turn);
    return words.setBy(bubble?.role === "user" ? words.you : (bubble?.name ?? ""), turn);
  }
  return (
    <div className="text-muted text-xs leading-5">
      <div className="flex flex-wrap items-baseline gap-x-3">
        {line.basis && (
          <p className="min-w-0">
            {words.basis}
            <Citing text={line.basis} />
          </p>
        )}
        {line.history?.length ? (
          <button
            type="button"
            aria-expanded={isOpen}
            title={words.history(titleOf(line))}
            onClick={() => setOpen(!isOpen)}
            className="ml-auto flex items-center gap-0.5 rounded text-accent"
          >
            {setBy(line.turn)}
            <ChevronDown size={13} className={isOpen ? "rotate-180" : undefined} />
          </button>
        ) : (
          <p className="ml-auto">{setBy(line.turn)}</p>
        )}
      </div>
      {isOpen && (
        <ol aria-label={words.history(titleOf(line))} className="mt-1 space-y-1 border-l pl-3">
          {line.history?.toReversed().map(({ turn, formula, value, low, high, basis }) => (
            <li key={turn}>
              <span className="font-medium text-ink">{formula ?? amount(line, value ?? 0)}</span>
              {low != null && high != null && ` (${words.range(amount(line, low), amount(line, high))})`}
              {` · ${setBy(turn)}`}
              {basis && (
                <p>
                  <Citing text={basis} />
                </p>
              )}
            </li>
          ))}
        </ol>
      )}
    </div>
  );
}
