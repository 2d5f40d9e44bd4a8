import clsx from "clsx";
import type { ReactNode } from "react";
import { hasCode } from "../api/client";
import type { Worksheet, WorksheetLine } from "../api/types";
import { explain, useWords } from "../i18n";
import { useWorksheetWords } from "../i18n/worksheet";
import { Button } from "../ui/Button";
import { Notice } from "../ui/Notice";
import { amount, titleOf } from "./amounts";
import { FormulaLine } from "./FormulaLine";
import { InputLine } from "./InputLine";
import { Odds, Swings } from "./Outcome";
import { useChanges, type Values } from "./useChanges";
import { type Calculator, useTrial } from "./useTrial";

export interface Changed {
  values: Values;
  canCompute: boolean;
  onReset: () => void;
}

interface Props {
  calculator: Calculator;
  stored: Worksheet;
  heading: ReactNode;
  actions?: ReactNode;
  provenance?: (line: WorksheetLine) => ReactNode;
  /** Shown once a value has been changed. */
  footer: (changed: Changed) => ReactNode;
}

/** The deciding figure stays in view above whichever slider is being moved. */
export function Sheet({ calculator, stored, heading, actions, provenance, footer }: Props) {
  const words = useWorksheetWords();
  const { common } = useWords();
  const { values, set, reset } = useChanges(calculator.name, stored);
  const { computed, analysed, isStale, error, retry } = useTrial(calculator, stored, values);
  const { lines = [], clashes = [] } = stored;
  const resultOf = (name: string) => computed.lines?.find((each) => each.name === name)?.value;
  const changed = new Map(Object.entries(values));
  const deciding = lines.find(({ name, value }) => name === stored.decides && typeof value === "number");
  const figure = deciding && Number(resultOf(deciding.name) ?? deciding.value);
  const analysis = analysed?.analysis;
  const isRefused = hasCode(error, "not_computable");
  const formulas = lines.filter((line) => line.formula);
  return (
    <>
      <div className="flex-none border-b px-5 pt-2.5 pb-3">
        <div className="-mr-2.5 flex items-center">
          {heading}
          {deciding && isStale && !error && <span className="ml-3 truncate text-muted text-xs">{words.updating}</span>}
          <div className="ml-auto flex min-h-9 items-center">{actions}</div>
        </div>
        {deciding && figure !== undefined ? (
          <p aria-live="polite" aria-atomic className="flex items-end justify-between gap-3">
            <span className="min-w-0 text-sm leading-tight">
              <span className="line-clamp-2 font-medium">{titleOf(deciding)}</span>
              <span className="block min-h-4 truncate text-muted text-xs tabular-nums">
                {figure !== deciding.value && words.was(amount(deciding, Number(deciding.value)))}
              </span>
            </span>
            <strong
              className={clsx(
                "max-w-[70%] flex-none font-semibold text-3xl tabular-nums tracking-tight",
                error ? "text-muted" : figure > 0 ? "text-accent" : "text-bad",
              )}
            >
              {amount(deciding, figure)}
            </strong>
          </p>
        ) : (
          <p className="text-muted text-sm">{words.undecided}</p>
        )}
      </div>
      <div className="relative min-h-0 flex-1 overflow-y-auto overscroll-contain px-5 pt-3">
        {deciding && (
          <div aria-busy={isStale && !error} className="mb-4 space-y-3">
            <p aria-live="polite" className={clsx("min-h-11 font-medium leading-snug", isStale && "text-muted")}>
              {analysed?.verdict}
            </p>
            {analysed && analysis && analysis.swings.length > 0 && (
              <>
                <div className={clsx("space-y-3 transition", isStale && "grayscale")}>
                  <Odds analysis={analysis} line={deciding} />
                  <Swings swings={analysis.swings} sheet={analysed} line={deciding} />
                </div>
                <p className="text-muted text-xs">{words.estimates}</p>
              </>
            )}
          </div>
        )}
        <div className="mb-3 space-y-2 empty:hidden">
          {clashes.map(({ name, other }) => (
            <Notice key={other} tone="warn">
              {words.clash(name, other)}
            </Notice>
          ))}
        </div>
        <h3 className="eyebrow">{words.inputs}</h3>
        <ul className="-mt-2 divide-y">
          {lines
            .filter((line) => !line.formula)
            .map((line) => (
              <InputLine
                key={line.name}
                line={line}
                value={changed.get(line.name) ?? Number(line.value)}
                flipsAt={analysis?.swings.find(({ name }) => name === line.name)?.flipsAt}
                isStale={isStale}
                onChange={(value) => set(line, value)}
              >
                {provenance?.(line)}
              </InputLine>
            ))}
        </ul>
        {formulas.length > 0 && <h3 className="eyebrow mt-2">{words.results}</h3>}
        <ul className="-mt-1 divide-y">
          {formulas.map((line) => (
            <FormulaLine key={line.name} line={line} value={resultOf(line.name) ?? line.value}>
              {provenance?.(line)}
            </FormulaLine>
          ))}
        </ul>
      </div>
      {error && (
        <div className="flex-none px-5 py-2">
          <Notice tone="bad">
            {isRefused && <p>{words.notComputable}</p>}
            <p>{explain(error)}</p>
            {!isRefused && <Button onClick={retry}>{common.tryAgain}</Button>}
          </Notice>
        </div>
      )}
      {changed.size > 0 && footer({ values, canCompute: !isRefused, onReset: reset })}
    </>
  );
}
