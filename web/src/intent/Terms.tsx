import { useWords } from "../i18n";
import { Field, Segmented } from "../ui/fields";
import { Notice } from "../ui/Notice";
import { budgetOf } from "./plan";
import type { Planning } from "./usePlan";

export function Terms({ planning: { plan, edit } }: { planning: Planning }) {
  const words = useWords().intent;
  return (
    <section className="grid gap-x-8 gap-y-4 sm:grid-cols-2">
      <Field label={words.budget} hint={words.budgetHint}>
        {(control) => (
          <div className="flex items-center gap-2 *:last:flex-none">
            <input
              {...control}
              inputMode="decimal"
              placeholder={words.noBudget}
              value={plan.budget}
              onChange={(event) => edit({ budget: event.target.value })}
              className="field h-9 min-w-0 py-0"
            />
            <Segmented
              label={words.budgetUnit}
              value={plan.budgetUnit}
              choices={words.budgetUnits}
              onChange={(budgetUnit) => edit({ budgetUnit })}
            />
          </div>
        )}
      </Field>
      {plan.mode === "recommend" && (
        <label className="flex cursor-pointer gap-2.5">
          <input
            type="checkbox"
            aria-label={words.blind}
            checked={plan.blindOpening}
            onChange={(event) => edit({ blindOpening: event.target.checked })}
            className="mt-0.5 size-4 flex-none accent-accent"
          />
          <span>
            <span className="block font-medium text-sm">{words.blind}</span>
            <span className="block text-[13px] text-muted">{words.blindHint}</span>
          </span>
        </label>
      )}
      {budgetOf(plan) === undefined && (
        <div className="col-span-full">
          <Notice tone="bad">{words.badBudget}</Notice>
        </div>
      )}
    </section>
  );
}
