import { Component, type ComponentProps, memo, type ReactNode, useContext } from "react";
import ReactMarkdown, { type Components, type Options } from "react-markdown";
import cjkFriendly from "remark-cjk-friendly";
import gfm from "remark-gfm";
import type { Correction } from "../api/types";
import { useWords } from "../i18n";
import { Citable, Citation, linkCitations } from "../sources/citations";
import { markCorrections, RightResult } from "./corrections";
import { keepFormulas } from "./formulas";

// Ranges such as 3~5 are common in Chinese, and two of them would strike out the text between.
const PLUGINS: NonNullable<Options["remarkPlugins"]> = [[gfm, { singleTilde: false }], cjkFriendly];

function Heading({ children }: ComponentProps<"h1">) {
  return <p className="heading">{children}</p>;
}

/** Loading it would tell its host what a model chose to put in the address. */
function UnloadedImage({ alt }: ComponentProps<"img">) {
  return <span className="text-muted">{useWords().table.image(alt ?? "")}</span>;
}

function SafeLink({ href = "", children }: ComponentProps<"a">) {
  if (!/^(https?:\/\/|mailto:)/i.test(href)) return children;
  return (
    <a href={href} title={href} target="_blank" rel="noopener noreferrer">
      {children}
    </a>
  );
}

const COMPONENTS: Components = {
  ...Object.fromEntries(["h1", "h2", "h3", "h4", "h5", "h6"].map((tag) => [tag, Heading])),
  img: UnloadedImage,
  input: ({ checked }) => (checked ? "☑" : "☐"),
  a: SafeLink,
  cite: Citation,
  ins: RightResult,
  table: ({ children }) => (
    <div className="overflow-x-auto" tabIndex={0}>
      <table>{children}</table>
    </div>
  ),
};

/** Text nested thousands deep overflows the parser's stack, and must not take the page with it. */
class PlainIfUnreadable extends Component<{ text: string; children: ReactNode }> {
  state = { failed: false };
  static getDerivedStateFromError = () => ({ failed: true });
  render = () => (this.state.failed ? <p>{this.props.text}</p> : this.props.children);
}

/** HTML and formulas in the text are shown as written. */
export const Markdown = memo(function Markdown({
  text,
  corrections,
}: {
  text: string;
  corrections?: readonly Correction[] | null;
}) {
  const cited = new Set(useContext(Citable)?.flatMap((source) => (source.cited ? source.number : [])));
  return (
    <div className="prose">
      <PlainIfUnreadable text={text}>
        <ReactMarkdown
          remarkPlugins={[...PLUGINS, () => linkCitations(cited), () => markCorrections(corrections ?? [])]}
          components={COMPONENTS}
        >
          {keepFormulas(text)}
        </ReactMarkdown>
      </PlainIfUnreadable>
    </div>
  );
});

/** Text that is still being written. Only its last paragraph is read again as each word arrives. */
export function GrowingMarkdown({ text }: { text: string }) {
  const settled = text.slice(0, text.lastIndexOf("\n\n") + 1);
  const isInsideCode = settled.split("```").length % 2 === 0;
  if (!settled || isInsideCode) return <Markdown text={text} />;
  return (
    <>
      <Markdown text={settled} />
      <Markdown text={text.slice(settled.length)} />
    </>
  );
}
