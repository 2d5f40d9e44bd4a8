import CHINESE from "./messages.zh.json";

/*
 * The service speaks English, and stores its errors so. Each key of the table is one of its messages, with `{}` for a
 * part that varies. In the Chinese, `{}` is the next part and `{2}` the third. With a plus, as in `{+}` or `{+2}`,
 * the part is a message too.
 */
const TEMPLATES = Object.entries(CHINESE).map(([english, chinese]) => {
  const fixed = english.split("{}");
  const pattern = fixed.map((each) => each.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&")).join("(.*?)");
  return { pattern: new RegExp(`^${pattern}$`, "s"), known: fixed.join("").length, chinese };
});
// Far beyond any message, and short enough that no pattern can take long.
const LONGEST = 4000;
const DEEPEST = 5;

/** Of several readings, the one that accounts for most of the message. */
function read(message: string, depth = 0): { text: string; known: number } {
  let best = { text: message, known: 0 };
  for (const { pattern, chinese, ...template } of depth < DEEPEST ? TEMPLATES : []) {
    const parts = pattern.exec(message)?.slice(1);
    if (!parts) continue;
    let [known, next] = [template.known, 0];
    const text = chinese.replace(/\{(\+?)(\d?)\}/g, (_, isMessage: string, number: string) => {
      const part = parts[number ? Number(number) : next++] ?? "";
      if (!isMessage) return part;
      const inner = read(part.trim(), depth + 1);
      known += inner.known;
      return inner.text;
    });
    if (known > best.known) best = { text, known };
  }
  return best;
}

/** Undefined for a message that the table lacks. */
export function inChinese(message: string): string | undefined {
  // A refused request names up to three fields.
  const faults = message.length > LONGEST ? [] : message.split(/; (?=[\w.]+: )/);
  const text = faults.map((fault) => read(fault).text).join("；");
  return /\p{Script=Han}/u.test(text) ? text : undefined;
}
