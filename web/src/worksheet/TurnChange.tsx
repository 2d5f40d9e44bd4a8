import { SlidersHorizontal } from "lucide-react";
import type { Bubble } from "../api/types";
import { useWords } from "../i18n";
import { amount, titleOf } from "./amounts";

const NAMED = 3;

/** What a turn did to the worksheet, in a line. */
export function TurnChange({ change }: { change: NonNullable<Bubble["worksheet"]> }) {
  const words = useWords().figures;
  const { lines = [], removed = [], decides } = change;
  const parts = lines.map((line) => {
    if (line.value == null) return titleOf(line);
    // Under the unit `%`, models write both 0.08 and 8.
    const isFraction = [line.value, line.low, line.high].every((each) => Math.abs(each ?? 0) <= 1);
    return `${titleOf(line)} ${amount({ ...line, percent: isFraction && /^[%％]/.test(line.unit ?? "") }, line.value)}`;
  });
  parts.push(...removed.map(words.removed));
  if (decides && !parts.length) parts.push(words.decides(decides));
  if (!parts.length) return null;
  return (
    <p className="flex gap-2 text-[13px] text-muted">
      <SlidersHorizontal size={14} className="mt-1 text-accent" />
      <span className="min-w-0">
        {words.changed}
        {parts.slice(0, NAMED).join(" · ")}
        {parts.length > NAMED && words.more(parts.length - NAMED)}
      </span>
    </p>
  );
}
