import { createContext, type ReactNode, useContext } from "react";
import type { Source } from "../api/types";
import { useWords } from "../i18n";
import { type Cited, citationsIn } from "./marks";
import { openSource } from "./SourceDialog";

export interface TextTree {
  type: string;
  value?: string;
  data?: object;
  children?: TextTree[];
}

const INLINE_PARENTS = ["paragraph", "heading", "tableCell"];

/** What the Markdown inside it may cite. */
export const Citable = createContext<readonly Source[] | undefined>(undefined);

/** A remark plugin that makes a node of each citation outside code and links. No text can write such a node. */
export function linkCitations(citable: ReadonlySet<number>) {
  function visit(node: TextTree) {
    if (!node.children) return;
    if (!INLINE_PARENTS.includes(node.type)) return node.children.forEach(visit);
    // What stands around a mark tells data from a citation, so a line is read whole, across its emphasis.
    const leaves = [...leavesOf(node)];
    const cited = [...citationsIn(leaves.map(({ words }) => words).join(""), citable)];
    let offset = 0;
    for (const { leaf, parent, words } of leaves) {
      const own = cited.filter(({ start, end }) => start >= offset && end <= offset + words.length);
      if (own.length && leaf.type === "text") {
        parent.children?.splice(parent.children.indexOf(leaf), 1, ...split(words, own, offset));
      }
      offset += words.length;
    }
  }
  return (tree: TextTree) => void (citable.size && visit(tree));
}

function* leavesOf(parent: TextTree): Generator<{ leaf: TextTree; parent: TextTree; words: string }> {
  for (const leaf of parent.children ?? []) {
    if (leaf.children && leaf.type !== "link") yield* leavesOf(leaf);
    else yield { leaf, parent, words: leaf.value ?? "\n" };
  }
}

function split(text: string, cited: Cited[], offset: number): TextTree[] {
  let done = 0;
  const nodes = cited.flatMap(({ number, start, end }) => {
    const before = { type: "text", value: text.slice(done, start - offset) };
    done = end - offset;
    return [before, { type: "citation", data: { hName: "cite" }, children: [{ type: "text", value: `${number}` }] }];
  });
  return [...nodes, { type: "text", value: text.slice(done) }];
}

export function Citation({ children }: { children?: ReactNode }) {
  const number = Number(children);
  const words = useWords().sources;
  const source = useContext(Citable)?.find((each) => each.number === number);
  if (!source) return children;
  return (
    <button
      type="button"
      aria-label={words.open(number)}
      title={source.title}
      onClick={() => openSource(source)}
      className="mx-0.5 min-w-5 rounded-md bg-accent-soft px-1 align-[0.1em] font-medium text-accent text-xs leading-5 hover:underline"
    >
      {number}
    </button>
  );
}

/** Plain text, with its citations linked. */
export function Citing({ text }: { text: string }) {
  const citable = new Set(useContext(Citable)?.flatMap((source) => (source.cited ? source.number : [])));
  let done = 0;
  const parts = [...citationsIn(text, citable)].flatMap(({ number, start, end }) => {
    const before = text.slice(done, start);
    done = end;
    return [before, <Citation key={start}>{number}</Citation>];
  });
  return <span className="citing">{[...parts, text.slice(done)]}</span>;
}
