import clsx from "clsx";
import type { Analysis, Swing, Worksheet, WorksheetLine } from "../api/types";
import { useWorksheetWords } from "../i18n/worksheet";
import { Folded } from "../ui/Folded";
import { amount, titleOf } from "./amounts";
import { along } from "./scale";

const SWINGS_SHOWN = 4;

/** The distribution of the deciding figure. */
export function Odds({ analysis, line }: { analysis: Analysis; line: WorksheetLine }) {
  const words = useWorksheetWords();
  const { start = 0, step = 0, shares = [] } = analysis.histogram ?? {};
  const scale = { min: Math.min(0, start), max: Math.max(0, start + step * shares.length) };
  const tallest = Math.max(...shares);
  const bars = shares.map((share, index) => ({ share, from: start + step * index }));
  const percent = Math.round(analysis.chanceAboveZero * 100);
  return (
    <div>
      <div className="flex items-baseline justify-between gap-3">
        <h3 className="eyebrow">{words.odds}</h3>
        <p className="font-semibold tabular-nums">{percent > 99 ? ">99" : percent < 1 ? "<1" : percent}%</p>
      </div>
      <div aria-hidden className="relative mx-1 mt-1 mb-5 h-14 border-edge border-b">
        {bars.map(({ share, from }) => (
          <span
            key={from}
            className={clsx("absolute bottom-0 mr-px rounded-t-xs", from + step / 2 > 0 ? "bg-accent/75" : "bg-bad/65")}
            style={{
              left: along(scale, from),
              right: `calc(100% - ${along(scale, from + step)})`,
              height: `${(share / tallest) * 100}%`,
            }}
          />
        ))}
        <span className="absolute top-0 -bottom-1 w-px bg-ink" style={{ left: along(scale, 0) }}>
          <span className="absolute top-full -translate-x-1/2 text-xs">0</span>
        </span>
      </div>
      <p className="text-muted text-xs tabular-nums">
        {words.spread(amount(line, analysis.p10, 3), amount(line, analysis.p90, 3))}
      </p>
    </div>
  );
}

/** Where the deciding figure ends up as each input goes from its low to its high. */
export function Swings({ swings, sheet, line }: { swings: readonly Swing[]; sheet: Worksheet; line: WorksheetLine }) {
  const words = useWorksheetWords();
  const ends = swings.flatMap(({ atLow, atHigh }) => [atLow, atHigh]);
  const scale = { min: Math.min(0, ...ends), max: Math.max(0, ...ends) };
  const stretch = (from: number, to: number) => ({
    left: along(scale, from),
    right: `calc(100% - ${along(scale, to)})`,
  });
  const rows = swings.map(({ name, atLow, atHigh }) => {
    const [least, most] = [Math.min(atLow, atHigh), Math.max(atLow, atHigh)];
    const label = titleOf(sheet.lines?.find((each) => each.name === name) ?? { name });
    const inWords = words.swing(amount(line, atLow, 3), amount(line, atHigh, 3));
    return (
      <li key={name} title={`${label}: ${inWords}`} className="flex items-center gap-2 text-[13px] text-ink">
        <span className="w-[30%] flex-none truncate">{label}</span>
        <span role="img" aria-label={inWords} className="relative h-6 flex-1">
          <span className="absolute inset-y-1.5 rounded-l-xs bg-bad/65" style={stretch(least, Math.min(0, most))} />
          <span className="absolute inset-y-1.5 rounded-r-xs bg-accent/75" style={stretch(Math.max(0, least), most)} />
          <span className="absolute inset-y-0 w-px bg-ink" style={{ left: along(scale, 0) }} />
        </span>
        <span className="w-[24%] flex-none truncate text-right text-muted text-xs tabular-nums">
          ↔ {amount(line, most - least, 3)}
        </span>
      </li>
    );
  });
  return (
    <div>
      <h3 className="eyebrow">{words.swings}</h3>
      <ul>{rows.slice(0, SWINGS_SHOWN)}</ul>
      {rows.length > SWINGS_SHOWN && (
        <Folded label={words.moreSwings(rows.length - SWINGS_SHOWN)}>
          <ul className="-ml-[19px]">{rows.slice(SWINGS_SHOWN)}</ul>
        </Folded>
      )}
    </div>
  );
}
