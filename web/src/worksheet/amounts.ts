/** A line's values as text, by the rules of `roundtable/worksheet/words.py`, and back. */
import type { WorksheetLine } from "../api/types";

export type Measured = Pick<WorksheetLine, "unit" | "percent">;

const SYMBOLS: Record<string, string> = { GBP: "£", USD: "$", EUR: "€" };
const CURRENCY = /^([A-Z]{0,2}[$£€¥￥]|GBP|USD|EUR)(.*)$/;

export const titleOf = ({ label, name }: Pick<WorksheetLine, "label" | "name">) =>
  label || name.replaceAll("_", " ").trim();

/** With all its whole digits, and decimals up to that many digits in all. */
export function digitsOf(value: number, digits = 4): string {
  const size = Math.abs(value);
  if (size <= 1e-9) return "0";
  if (size < 1e-6 || size >= 1e15) return value.toPrecision(3);
  return value.toLocaleString("en", { maximumFractionDigits: Math.max(0, digits - 1 - Math.floor(Math.log10(size))) });
}

export function amount({ unit, percent }: Measured, value: number, digits?: number): string {
  const shown = percent ? value * 100 : value;
  const [, symbol, rest] = CURRENCY.exec(unit ?? "") ?? [];
  if (symbol) return `${shown < 0 ? "-" : ""}${SYMBOLS[symbol] ?? symbol}${digitsOf(Math.abs(shown), digits)}${rest}`;
  return `${digitsOf(shown, digits)}${/^[^%％/]/.test(unit ?? "") ? " " : ""}${unit ?? ""}`;
}
