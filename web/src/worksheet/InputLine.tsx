import clsx from "clsx";
import { RotateCcw } from "lucide-react";
import { type ReactNode, useId, useRef, useState } from "react";
import type { WorksheetLine } from "../api/types";
import { useWorksheetWords } from "../i18n/worksheet";
import { isPlainEnter } from "../lib/keys";
import { IconButton } from "../ui/Button";
import { Badge } from "../ui/Notice";
import { amount, titleOf } from "./amounts";
import { along, type Scale, scaleOf } from "./scale";
import { read, written } from "./typed";

interface Props {
  /** As the table has it. */
  line: WorksheetLine;
  value: number;
  flipsAt?: number | null;
  isStale: boolean;
  onChange: (value: number) => void;
  children: ReactNode;
}

export function InputLine({ line, value, flipsAt, isStale, onChange, children }: Props) {
  const words = useWorksheetWords();
  const id = useId();
  const slider = useRef<HTMLInputElement>(null);
  // What is being typed, for as long as nothing else moves the value.
  const [typing, setTyping] = useState<{ text: string; value: number; isRefused?: boolean }>();
  if (typing && typing.value !== value) setTyping(undefined);
  // The scale keeps still under a hand, though the value or a seat would change it.
  const [held, setHeld] = useState<Scale>();
  const scale = held && held.min <= value && value <= held.max ? held : scaleOf(line, value);

  // A value outside its range widens it.
  const hasRange = line.low != null && line.high != null;
  const [low, high] = [Math.min(line.low ?? value, value), Math.max(line.high ?? value, value)];
  const label = titleOf(line);
  const isChanged = value !== line.value;
  // A rent below zero is no way for the advice to flip.
  const flip = flipsAt != null && (flipsAt >= 0 || low < 0) ? flipsAt : undefined;
  function commit() {
    if (!typing) return;
    const typed = read(line, typing.text);
    setTyping(typed === undefined ? { ...typing, isRefused: true } : undefined);
    if (typed !== undefined) onChange(typed);
  }
  function reset() {
    onChange(Number(line.value));
    setTyping(undefined);
    slider.current?.focus();
  }
  return (
    <li className="py-3">
      <div className="flex items-center gap-2">
        <label htmlFor={id} className="min-w-0 font-medium text-sm leading-snug">
          {label}
        </label>
        <Badge tone={isChanged ? "good" : line.given ? "plain" : "warn"}>
          {isChanged ? words.yours : line.given ? words.given : words.guess}
        </Badge>
        <IconButton
          icon={RotateCcw}
          label={words.reset(label)}
          onClick={reset}
          className={clsx("-mr-1 ml-auto", !isChanged && "invisible")}
        />
        <div className="flex w-32 flex-none items-center gap-1 rounded-lg border border-edge px-2 outline-accent has-aria-invalid:border-bad has-focus-visible:outline-2">
          <input
            id={id}
            autoComplete="off"
            enterKeyHint="done"
            value={typing?.text ?? written(line, value)}
            aria-invalid={typing?.isRefused}
            aria-describedby={`${id}-unit ${id}-fault`}
            onChange={(event) => setTyping({ text: event.target.value, value })}
            onBlur={commit}
            onKeyDown={(event) => isPlainEnter(event) && commit()}
            className="h-8 w-0 flex-1 text-right font-medium text-base tabular-nums outline-none sm:text-sm"
          />
          <span
            id={`${id}-unit`}
            title={line.unit ?? ""}
            className={clsx(
              "max-w-14 truncate text-muted text-xs",
              /^[$£€¥￥]$/.test(line.unit ?? "") && "order-first",
            )}
          >
            {line.unit}
          </span>
        </div>
      </div>
      <p id={`${id}-fault`} aria-live="polite" className="text-right text-bad text-xs">
        {typing?.isRefused && words.unreadable}
      </p>
      <div className="relative">
        <div aria-hidden className="absolute inset-x-2 top-1/2 h-1 -translate-y-1/2 rounded-full bg-line">
          {hasRange && (
            <span
              className="absolute -inset-y-px rounded-full bg-accent/45"
              style={{ left: along(scale, low), right: `calc(100% - ${along(scale, high)})` }}
            />
          )}
          {flip !== undefined && scale.min <= flip && flip <= scale.max && (
            <span
              className={clsx("absolute -inset-y-1.5 -ml-px w-0.5 rounded-full bg-bad", isStale && "opacity-35")}
              style={{ left: along(scale, flip) }}
            />
          )}
        </div>
        <input
          ref={slider}
          type="range"
          {...scale}
          value={value}
          aria-label={words.slider(label)}
          aria-valuetext={amount(line, value, 10)}
          aria-describedby={`${id}-marks`}
          onChange={(event) => onChange(event.target.valueAsNumber)}
          onPointerDown={() => setHeld(scale)}
          onFocus={() => setHeld(scale)}
          onBlur={() => setHeld(undefined)}
          className="slider"
        />
      </div>
      <p
        id={`${id}-marks`}
        className="flex flex-wrap justify-between gap-x-3 text-muted text-xs tabular-nums leading-5"
      >
        <span>{hasRange ? words.range(amount(line, low), amount(line, high)) : words.noRange}</span>
        {flip !== undefined && (
          <span className={clsx("font-medium", !isStale && "text-bad")}>{words.flips(amount(line, flip))}</span>
        )}
      </p>
      {children}
    </li>
  );
}
