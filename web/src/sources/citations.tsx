import { createContext, type ReactNode, useContext } from "react";
import type { Source } from "../api/types";
import { useWords } from "../i18n";
import { openSource } from "./SourceDialog";

interface TextTree {
  type: string;
  value?: string;
  url?: string;
  children?: TextTree[];
}

export const CITATION_LINK = /^#source-(\d+)$/;

/** What the Markdown inside it may cite. */
export const Citable = createContext<readonly Source[] | undefined>(undefined);

/** A remark plugin that makes a link of each `[n]` outside code and other links. */
export function linkCitations() {
  return function visit(node: TextTree) {
    if (!node.children || node.type === "link") return;
    node.children.forEach(visit);
    node.children = node.children.flatMap((child) => (child.type === "text" ? split(child.value ?? "") : child));
  };
}

function split(text: string): TextTree[] {
  return text.split(/(\[\d{1,3}\])/).map((value, index) => {
    const plain = { type: "text", value };
    return index % 2 ? { type: "link", url: `#source-${value.slice(1, -1)}`, children: [plain] } : plain;
  });
}

export function Citation({ number, children }: { number: number; children: ReactNode }) {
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
