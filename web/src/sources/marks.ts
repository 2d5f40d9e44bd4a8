/** Finds the citations in a text, by the rules of `roundtable/citations.py`. Numbers in brackets may be data. */

const MARK =
  /[[【［](\^|(?:sources?|来源)[:： ]{0,2})?(\d{1,4}(?: ?[,，、;–-] ?\d{1,4}){0,20})(†[^\]】\n]{0,40})?[\]】］](?!\()/dgi;
const FORMULA = /\$\$.*?\$\$|\\\(.{1,500}?\\\)|\\\[.{1,2000}?\\\]/gs;
const MORE_MARKS = /^(?:[[【]\d{1,4}[\]】])+/;
const CONTEXT_CHARS = 40;

const BEFORE_A_VALUE =
  /(?:\b(?:is|are|was|were|be|equals?|returns?|returned|gives|yields|prints|range|interval|between|about|around)|\b(?:output|result|array|list|index|clause|article|section|option|step)s?[:：]|\b(?:array|index|clause|article|section|option|step)|[=≈∈<>≤≥×$¥£€第]|(?<![认行作因以])为|(?<![但于])是|(?<![租合契条续签违解节预])约|等于|介于|区间|范围)[ *]*$/i;
const BEFORE_AN_INTERVAL = /(?:\b(?:in|within|of|from|to|at|by|over)|[在到至:：[])[ *]*$/i;
const BEFORE_A_SOURCE =
  /(?:according to|(?:stated|shown|given|found|noted|set out) in|(?:sources?|来源|依据|出处)[:：])[ *]*$/i;
const UNIT =
  /^[ *]*(?:[%‰％°×=]|(?:percent|[km]|[mb]illion|thousand|times|years?|months?|weeks?|days?|hours?|minutes?|dollars?|euros?|pounds?|yuan|people|units?|km|kg)(?![a-z])|[万亿千元天周倍岁]|个|小时|分钟|之间|[年月](?![租度报收销利薪均底初末])|[条项家人名次](?![款件目具员工称]))/i;
const NAME = /[A-Za-z_][A-Za-z_\d]*$/;
const VARIABLE = /^(?:[a-z]{1,2}|.*_.*|[a-z]+[A-Z].*|(?:row|col|column|cell|item|value|arg|list|arr|array)s?|data)$/;
const END_OF_CLAUSE = /^(?:[.,;:!?](?!\w)|[。，；]|\s*$|\n)/;

export interface Cited {
  number: number;
  start: number;
  end: number;
}

export function* citationsIn(written: string, citable: ReadonlySet<number>): Generator<Cited> {
  const text = written.replace(FORMULA, (formula) => " ".repeat(formula.length));
  let lastEnd = -1;
  let cites = false;
  for (const mark of text.matchAll(MARK)) {
    const [whole, label, numbers = "", note] = mark;
    const end = mark.index + whole.length;
    // Marks in a row, as in `[1][2]` or `grid[1][2]`, are all of one kind.
    if (mark.index !== lastEnd) cites = Boolean(label || note) || !isData(text, mark.index, end, numbers);
    lastEnd = end;
    if (!cites) continue;
    if (/^\d+$/.test(numbers)) {
      if (citable.has(Number(numbers))) yield { number: Number(numbers), start: mark.index, end };
    } else yield* listed(numbers, mark.indices?.[2]?.[0] ?? 0, citable);
  }
}

function isData(text: string, start: number, end: number, numbers: string): boolean {
  const before = text.slice(Math.max(0, start - CONTEXT_CHARS), start);
  const after = text.slice(end, end + 2 * CONTEXT_CHARS).replace(MORE_MARKS, "");
  if (/(?<!\d)0/.test(numbers) || UNIT.test(after)) return true;
  const name = NAME.exec(before)?.[0];
  if (name) return VARIABLE.test(name) || !END_OF_CLAUSE.test(after);
  if (BEFORE_A_SOURCE.test(before)) return false;
  const isSeveral = !/^\d+$/.test(numbers);
  return BEFORE_A_VALUE.test(before) || (isSeveral && (BEFORE_AN_INTERVAL.test(before) || after.startsWith("]")));
}

/** A range that runs past the sources is none of them. */
function* listed(numbers: string, offset: number, citable: ReadonlySet<number>): Generator<Cited> {
  for (const span of numbers.matchAll(/\d+(?: ?[–-] ?\d+)?/g)) {
    const ends = [...span[0].matchAll(/\d+/g)].map((digits) => {
      const start = offset + span.index + digits.index;
      return { number: Number(digits[0]), start, end: start + digits[0].length };
    });
    const rises = (ends[0]?.number ?? 0) < (ends[1]?.number ?? Number.POSITIVE_INFINITY);
    if (rises && ends.every(({ number }) => citable.has(number))) yield* ends;
  }
}
