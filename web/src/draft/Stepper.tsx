import clsx from "clsx";
import { Link } from "wouter";
import { type DraftSummary, isLive } from "../api/types";
import { draftPath, type Step } from "../app/paths";
import { useWords } from "../i18n";

/** Where a draft opens. An earlier report does not hide a newer talk that has none. */
export function stepReached(draft: DraftSummary): Step {
  return draft.status && draft.status !== "done" ? 2 : draft.furthestStep;
}

export function Stepper({ draft, step }: { draft?: DraftSummary; step: Step }) {
  const { steps } = useWords();
  const isDrawing = isLive(draft?.status) && draft?.phase === "report_drawing";
  const furthest = isDrawing ? 3 : (draft?.furthestStep ?? 1);
  return (
    <nav aria-label={steps.label} className="py-4 sm:py-5">
      <ol className="flex items-center justify-center text-sm">
        {([1, 2, 3] as Step[]).map((each) => {
          const label = (
            <>
              <span
                className={clsx(
                  "grid size-6 place-items-center rounded-full font-medium text-xs",
                  each === step
                    ? "bg-accent text-on-accent"
                    : each <= furthest
                      ? "bg-accent-soft text-accent"
                      : "bg-well",
                )}
              >
                {each}
              </span>
              {steps.names[each - 1]}
            </>
          );
          const className = clsx(
            "flex items-center gap-2 rounded-full p-1.5",
            each === step ? "font-medium" : "text-muted",
          );
          const current = each === step ? "step" : undefined;
          return (
            <li key={each} className="flex items-center whitespace-nowrap">
              {each > 1 && <span className="mx-1 h-px w-3 bg-edge sm:mx-2 sm:w-10" />}
              {draft && each <= furthest ? (
                <Link
                  href={draftPath(draft.id, each)}
                  aria-current={current}
                  className={clsx(className, "hover:text-ink")}
                >
                  {label}
                </Link>
              ) : (
                <span aria-current={current} className={className}>
                  {label}
                </span>
              )}
            </li>
          );
        })}
      </ol>
    </nav>
  );
}
