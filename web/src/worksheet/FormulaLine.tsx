import type { ReactNode } from "react";
import type { WorksheetLine } from "../api/types";
import { useWorksheetWords } from "../i18n/worksheet";
import { Folded } from "../ui/Folded";
import { amount, titleOf } from "./amounts";

interface Props {
  line: WorksheetLine;
  value: WorksheetLine["value"];
  children: ReactNode;
}

export function FormulaLine({ line, value, children }: Props) {
  const words = useWorksheetWords();
  const isRow = typeof value !== "number";
  const ends = (isRow ? [value[0] ?? 0, value.at(-1) ?? 0] : [value]).map((each) => amount(line, each));
  return (
    <li className="space-y-0.5 py-3">
      <p className="flex flex-wrap items-center justify-end gap-x-3 font-medium text-sm">
        <span className="mr-auto min-w-0">{titleOf(line)}</span>
        {isRow && <Sparkline values={value} />}
        <span className="tabular-nums">{[...new Set(ends)].join(" → ")}</span>
      </p>
      <code className="block text-muted text-xs leading-5">
        {line.name} = {line.formula}
      </code>
      {isRow && (
        <Folded label={<span className="text-xs">{words.periods(value.length)}</span>}>
          <ol tabIndex={0} className="grid max-h-44 grid-cols-2 gap-x-6 overflow-y-auto pr-2 text-xs tabular-nums">
            {[...value.entries()].map(([period, each]) => (
              <li key={period} className="flex justify-between gap-2 py-0.5">
                {period + 1} <span className="text-ink">{amount(line, each)}</span>
              </li>
            ))}
          </ol>
        </Folded>
      )}
      {children}
    </li>
  );
}

function Sparkline({ values }: { values: readonly number[] }) {
  const [least, most] = [Math.min(0, ...values), Math.max(0, ...values)];
  const y = (value: number) => 19 - ((value - least) / (most - least || 1)) * 18;
  const points = values.map((value, index) => `${(index / (values.length - 1 || 1)) * 64},${y(value)}`);
  return (
    <svg aria-hidden="true" width={64} height={20} fill="none" className="flex-none">
      <line x2={64} y1={y(0)} y2={y(0)} className="stroke-edge" />
      <polyline points={points.join(" ")} strokeWidth={1.5} strokeLinejoin="round" className="stroke-accent" />
    </svg>
  );
}
