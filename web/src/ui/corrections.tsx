import type { ReactNode } from "react";
import type { Correction } from "../api/types";
import { useWords } from "../i18n";
import type { TextTree } from "../sources/citations";

// What Markdown or a citation may take out of a sum as it was written.
const MARKUP = /[\s*_`~\\|[\]【】]*/;

/** A remark plugin that marks each wrong sum, across any emphasis, and puts the right result after it. */
export function markCorrections(corrections: readonly Correction[]) {
  return (tree: TextTree) => {
    for (const { text, shown, computed } of new Map(corrections.map((each) => [each.text, each])).values()) {
      const signs = text.split(MARKUP).map((sign) => sign.replace(/[$^.+?(){}]/, "\\$&"));
      const sum = new RegExp(`(?<!\\d\\.?)${signs.filter(Boolean).join(MARKUP.source)}(?!\\.?\\d)`, "g");
      const whole = leavesOf(tree)
        .map(({ words }) => words)
        .join("");
      // From the last, so that what is put in moves none of the others.
      for (const found of [...whole.matchAll(sum)].reverse()) {
        mark(tree, found.index, found.index + found[0].length, shown || `${computed}`);
      }
    }
  };
}

/** Between blocks stands a line's end, which is no leaf. */
function leavesOf(parent: TextTree): { leaf?: TextTree; parent: TextTree; words: string }[] {
  return (parent.children ?? []).flatMap((leaf) => {
    if (!leaf.children) return { leaf, parent, words: leaf.value ?? "\n" };
    const isInline = ["strong", "emphasis", "delete", "link", "mark"].includes(leaf.type);
    return isInline ? leavesOf(leaf) : [...leavesOf(leaf), { parent, words: "\n" }];
  });
}

const plain = (value: string): TextTree => ({ type: "text", value });
const element = (name: string, child: TextTree): TextTree => ({ type: name, data: { hName: name }, children: [child] });

function mark(tree: TextTree, start: number, end: number, right: string) {
  let offset = 0;
  for (const { leaf, parent, words } of leavesOf(tree)) {
    const [from, to] = [Math.max(0, start - offset), end - offset];
    offset += words.length;
    if (!leaf || from >= words.length || to <= 0) continue;
    const fix = to <= words.length ? [element("ins", plain(right))] : [];
    const nodes =
      leaf.type === "text"
        ? [plain(words.slice(0, from)), element("mark", plain(words.slice(from, to))), ...fix, plain(words.slice(to))]
        : [leaf, ...fix];
    parent.children?.splice(parent.children.indexOf(leaf), 1, ...nodes);
  }
}

export function RightResult({ children }: { children?: ReactNode }) {
  const words = useWords().figures;
  return (
    <ins title={words.recomputed} className="mx-1 rounded-md bg-bad-soft px-1.5 py-0.5 text-bad text-sm no-underline">
      {words.shouldBe}
      <strong>{children}</strong>
    </ins>
  );
}
