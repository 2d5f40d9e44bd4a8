const CODE = /```[\s\S]*?(?:```|$)|~~~[\s\S]*?(?:~~~|$)|``[^\n]*?``|`[^`\n]*`|\\\\/;
const IN_PARAGRAPH = /(?:(?!\n\n)[^`]){1,2000}?/.source;
const FORMULA = [
  String.raw`\\\(${IN_PARAGRAPH}\\\)`,
  // Around plain words or a number, as in `\[1\]`, the backslashes are Markdown's own.
  String.raw`\\\[(?![\p{L}\d ,]*\\\])${IN_PARAGRAPH}\\\]`,
  String.raw`\$\$${IN_PARAGRAPH}\$\$`,
  // Two prices on a line are no formula.
  /\$(?=\S)(?=[^$\n]{0,200}[\\^_])[^$\n`]{1,200}(?<=\S)\$(?!\d)/.source,
  // The stars of 3*4*5, 单价*数量 or 2**10.
  /(?<=[\p{L}\p{N})）%])\*(?=[\p{L}\p{N}(（])|(?<=\d)\*\*(?=\d)/u.source,
].join("|");
const CODE_OR_FORMULA = new RegExp(`${CODE.source}|(${FORMULA})`, "gu");
const PUNCTUATION = /[!-/:-@[-`{-~]/g;

/** Escapes TeX and arithmetic, whose backslashes, stars and underscores Markdown would take for its own. */
export function keepFormulas(text: string): string {
  return text.replace(CODE_OR_FORMULA, (found, formula?: string) => formula?.replace(PUNCTUATION, "\\$&") ?? found);
}
