import { useWords } from "../i18n";
import { Button } from "../ui/Button";
import type { DraftEditor } from "./DraftEditor";
import { questionOf, textOf } from "./merge";

/** Each text that was changed both here and in another window, for the user to choose. */
export function Clashes({ editor }: { editor: DraftEditor }) {
  const words = useWords().intent;
  const { plan, saved, clashes } = editor.editing.use();
  const labels: Record<string, string> = { intent: words.label, brief: words.brief, budget: words.budget };
  return clashes.map((part) => (
    <section key={part} role="alert" className="card my-4 space-y-3 border-warn p-4">
      <h2 className="font-medium wrap-anywhere">{words.clash(labels[part] ?? (questionOf(part) || words.added))}</h2>
      <div className="grid gap-3 sm:grid-cols-2">
        {(["theirs", "mine"] as const).map((side) => {
          const version = side === "mine" ? plan : saved;
          return (
            <div key={side} className="flex min-w-0 flex-col items-start gap-2">
              <h3 className="eyebrow">{words.sides[side]}</h3>
              <p
                tabIndex={0}
                className="max-h-48 w-full flex-1 overflow-y-auto whitespace-pre-wrap rounded-lg bg-well p-3"
              >
                {textOf(version, part)} {part === "budget" && words.budgetUnits[version.budgetUnit]}
              </p>
              <Button onClick={() => editor.settle(part, side)}>{words.keep[side]}</Button>
            </div>
          );
        })}
      </div>
      {part !== "budget" && <Button onClick={() => editor.settle(part, "both")}>{words.keep.both}</Button>}
    </section>
  ));
}
