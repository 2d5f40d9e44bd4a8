import type { WorksheetLine } from "../api/types";
import { tidy } from "./typed";

export interface Scale {
  min: number;
  max: number;
  step: number;
}

/** A slider goes a little beyond its range, and without one from zero to twice its value. It always reaches `tried`. */
export function scaleOf(line: WorksheetLine, tried: number): Scale {
  const value = Number(line.value);
  const [low, high] = [line.low ?? value, line.high ?? value];
  const margin = (high - low) / 4 || Math.abs(value) || (line.percent ? 0.2 : 100);
  const from = Math.min(low < 0 ? low - margin : Math.max(0, low - margin), tried);
  const to = Math.max(line.percent && high <= 1 ? Math.min(1, high + margin) : high + margin, tried);
  const step = tidy(10 ** Math.floor(Math.log10((to - from) / 50)));
  return { min: tidy(Math.floor(tidy(from / step)) * step), max: tidy(Math.ceil(tidy(to / step)) * step), step };
}

/** How far along a value lies, for CSS. */
export const along = ({ min, max }: Pick<Scale, "min" | "max">, value: number) =>
  `${Math.min(100, Math.max(0, ((value - min) / (max - min || 1)) * 100))}%`;
