/** The text of an input's field. */
import { digitsOf, type Measured } from "./amounts";

const SCALES: Record<string, number> = { 十: 10, 百: 100, 千: 1e3, 万: 1e4, 亿: 1e8, k: 1e3, m: 1e6, bn: 1e9 };
const SCALE = "[十百千]?[万亿]|千|k|m|bn";
const NUMBER = new RegExp(
  `^([-+负]?)[$£€¥]?(-?)((?:(?:\\d{1,3}(?:,\\d{3})+|\\d+)\\.?\\d*|\\.\\d+)(?:e[-+]?\\d+)?)(${SCALE})?(%)?元?$`,
);
const SCALE_OF_UNIT = new RegExp(`^[十百千]?[万亿]|^千(?=元)|(?<=[$£€¥])(?:${SCALE})\\b`);

const sizeOf = (scale = "") => SCALES[scale] ?? [...scale].reduce((size, each) => size * (SCALES[each] ?? 1), 1);
const plain = (text: string) => text.normalize("NFKC").toLowerCase().replace(/\s/g, "");

/** Without the dust of binary fractions. */
export const tidy = (value: number) => Number(value.toPrecision(14));

export const written = ({ percent }: Measured, value: number) => digitsOf(percent ? value * 100 : value, 10);

/** A bare number is in the unit that stands beside the field. Undefined if it is no number. */
export function read(line: Measured, text: string): number | undefined {
  const unit = plain(line.unit ?? "");
  const typed = plain(text).replace(/[−–]/g, "-").replaceAll("。", ".");
  const bare = unit && typed.endsWith(unit) ? typed.slice(0, -unit.length) : typed;
  const [, sign, innerSign, digits, scale, percent] = NUMBER.exec(bare) ?? [];
  if (!digits || (sign && innerSign)) return undefined;
  let value = Number(digits.replaceAll(",", ""));
  if (scale) value *= sizeOf(scale) / sizeOf(SCALE_OF_UNIT.exec(unit)?.[0]);
  if (line.percent || (percent && !unit.startsWith("%"))) value /= 100;
  if (innerSign || (sign && sign !== "+")) value = -value;
  return Number.isFinite(value) ? tidy(value) : undefined;
}
