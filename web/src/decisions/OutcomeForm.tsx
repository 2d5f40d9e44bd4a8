import { useId, useState } from "react";
import type { Forecast, Review } from "../api/types";
import { useWords } from "../i18n";
import { useDecisionWords } from "../i18n/decisions";
import { useWorksheetWords } from "../i18n/worksheet";
import { useKeptText } from "../lib/store";
import { CardForm } from "../ui/CardForm";
import { LongField } from "../ui/fields";
import { Badge } from "../ui/Notice";
import { toast } from "../ui/toasts";
import { amount, digitsOf } from "../worksheet/amounts";
import { read, written } from "../worksheet/typed";
import { useRecording } from "./decision";

/** What really happened, beside what the worksheet had expected. */
export function OutcomeForm({ review }: { review: Review }) {
  const words = useDecisionWords();
  const { common } = useWords();
  const { draftId, choice, forecasts = [] } = review;
  const kept = useKeptText(`outcome.${draftId}`);
  const outcome: string = kept.text ? JSON.parse(kept.text) : review.outcome;
  const [typed, setTyped] = useState(new Map<string, string>());
  const textOf = (line: Forecast) => typed.get(line.name) ?? (line.actual === null ? "" : written(line, line.actual));
  const isUnreadable = (line: Forecast) => textOf(line).trim() !== "" && read(line, textOf(line)) === undefined;
  // A program may have entered figures under other names.
  const others = Object.entries(review.actuals).filter(
    ([name]) => !forecasts.some((line) => line.name.toLowerCase() === name.toLowerCase()),
  );
  function fields() {
    const entered = forecasts.map((line) => [line.name, typed.has(line.name) ? read(line, textOf(line)) : line.actual]);
    return {
      choice,
      outcome,
      actuals: Object.fromEntries([...others, ...entered.filter(([, value]) => value != null)]),
    };
  }
  function saved() {
    kept.setText("");
    setTyped(new Map());
    toast(words.saved);
  }
  return (
    <CardForm
      action={common.save}
      submission={useRecording(draftId, fields, saved)}
      incomplete={forecasts.some(isUnreadable)}
    >
      <LongField
        label={words.outcome}
        rows={3}
        value={outcome}
        onChange={(text) => kept.setText(JSON.stringify(text))}
      />
      <ul className="divide-y border-y empty:hidden">
        {forecasts.map((line) => (
          <ForecastRow
            key={line.name}
            line={line}
            text={textOf(line)}
            isUnreadable={isUnreadable(line)}
            onChange={(text) => setTyped(new Map(typed).set(line.name, text))}
          />
        ))}
        {others.map(([name, value]) => (
          <li key={name} className="flex justify-between py-2.5 text-sm">
            {name} <span className="tabular-nums">{digitsOf(value, 10)}</span>
          </li>
        ))}
      </ul>
    </CardForm>
  );
}

interface RowProps {
  line: Forecast;
  text: string;
  isUnreadable: boolean;
  onChange: (text: string) => void;
}

function ForecastRow({ line, text, isUnreadable, onChange }: RowProps) {
  const words = useDecisionWords();
  const sheet = useWorksheetWords();
  const id = useId();
  const { low, high, recomputed, withinRange } = line;
  const range =
    low !== null && high !== null && (line.decides ? sheet.spread : sheet.range)(amount(line, low), amount(line, high));
  return (
    <li className="flex flex-wrap items-center gap-x-3 gap-y-1 py-2.5">
      <div className="min-w-0 flex-1 basis-52">
        <p className="flex flex-wrap items-center gap-x-2">
          <label htmlFor={id} className="font-medium text-sm">
            {line.label}
          </label>
          {withinRange !== null && (
            <Badge tone={withinRange ? "good" : "bad"}>{withinRange ? words.within : words.outside}</Badge>
          )}
        </p>
        <p id={`${id}-expected`} className="text-[13px] text-muted tabular-nums">
          {[words.expected(amount(line, line.expected)), range].filter(Boolean).join(" · ")}
        </p>
        {recomputed !== null && (
          <p className="text-[13px] tabular-nums">{words.recomputed(amount(line, recomputed))}</p>
        )}
        {isUnreadable && <p className="text-bad text-xs">{sheet.unreadable}</p>}
      </div>
      <input
        id={id}
        autoComplete="off"
        placeholder={words.actual}
        aria-invalid={isUnreadable}
        aria-describedby={`${id}-expected`}
        value={text}
        onChange={(event) => onChange(event.target.value)}
        className="field h-9 w-32 py-0 text-right tabular-nums aria-invalid:border-bad"
      />
      <span className="w-14 truncate text-muted text-xs">{line.unit}</span>
    </li>
  );
}
