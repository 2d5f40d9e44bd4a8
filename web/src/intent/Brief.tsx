import { useWords } from "../i18n";
import { Button } from "../ui/Button";
import { Folded } from "../ui/Folded";
import { Field, LengthWarning, TextArea } from "../ui/fields";
import { Notice } from "../ui/Notice";
import { freshBrief, ownWords } from "./plan";
import type { Planning } from "./usePlan";

const QUOTED = "my-2 max-h-48 overflow-y-auto whitespace-pre-wrap rounded-lg bg-well p-3 text-ink text-sm";

/** What the table will read: the brief, and the user's own words where they say something else. */
export function Brief({ planning: { plan, rounds, edit } }: { planning: Planning }) {
  const words = useWords().intent;
  const brief = plan.brief ?? plan.intent;
  const own = ownWords(plan);
  const fresh = freshBrief(plan, rounds);
  return (
    <div className="space-y-2">
      <Field label={words.brief} hint={plan.brief === null ? undefined : words.restated}>
        {(control) => (
          <TextArea
            {...control}
            rows={2}
            value={brief}
            onChange={(text) => edit(plan.brief === null ? { intent: text } : { brief: text, briefEdited: true })}
            className="field max-h-[40vh] rounded-xl p-3.5"
          />
        )}
      </Field>
      <LengthWarning text={brief} />
      {plan.brief !== null && plan.briefOf !== own && (
        <Notice tone="warn">
          {words.staleBrief}
          <p tabIndex={0} className={QUOTED}>
            {fresh.brief ?? plan.intent}
          </p>
          <div className="flex flex-wrap gap-2 text-ink">
            <Button onClick={() => edit(fresh)}>{words.takeFreshBrief}</Button>
            <Button onClick={() => edit({ briefOf: own, briefEdited: true })}>{words.keepBrief}</Button>
          </div>
        </Notice>
      )}
      {own !== brief.trim() && (
        <Folded label={words.ownWordsToo}>
          <p tabIndex={0} className={QUOTED}>
            {own}
          </p>
        </Folded>
      )}
    </div>
  );
}
