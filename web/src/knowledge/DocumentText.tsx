/** A document's Markdown has headings, tables and struck-out text. Any other sign in it is the document's own. */
import clsx from "clsx";
import { Fragment } from "react";

const PARTS = /((?:^\|.*\|(?:\n|$))+|^#{1,6} .*)/m;
const RULE = /^\|(?: --- \|)+$/;

/** `marked` tells which of a table's rows to mark, by their order. */
export function DocumentText({ text, marked }: { text: string; marked?: (row: number) => boolean }) {
  return (
    <div className="prose">
      {text.split(PARTS).map((part, index) => {
        const lines = part.trim().split("\n");
        if (index % 2 && part.startsWith("#"))
          return (
            <p key={index} className="heading">
              {part.replace(/^#+ /, "")}
            </p>
          );
        if (index % 2 && RULE.test(lines[1] ?? "")) return <Table key={index} lines={lines} marked={marked} />;
        return (
          part.trim() && (
            <p key={index} className="whitespace-pre-wrap">
              <Words text={part.replace(/^\n+|\n+$/g, "").replace(/^\\(?=#)/gm, "")} />
            </p>
          )
        );
      })}
    </div>
  );
}

function Table({ lines: [header = "", , ...rows], marked }: { lines: string[]; marked?: (row: number) => boolean }) {
  const cells = (line: string, Cell: "th" | "td") =>
    line
      .slice(1, -1)
      .split(/(?<!\\)\|/)
      .map((cell, index) => (
        <Cell key={index}>
          <Words text={cell.trim().replaceAll("\\|", "|")} />
        </Cell>
      ));
  return (
    <div className="overflow-x-auto" tabIndex={0}>
      <table>
        <thead>
          <tr>{cells(header, "th")}</tr>
        </thead>
        <tbody>
          {rows.map((row, index) => (
            <tr key={index} aria-current={marked?.(index)} className={clsx(marked?.(index) && "bg-warn-soft")}>
              {cells(row, "td")}
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}

function Words({ text }: { text: string }) {
  return text
    .split(/~~(.+?)~~/s)
    .map((part, index) => (index % 2 ? <s key={index}>{part}</s> : <Fragment key={index}>{part}</Fragment>));
}
