import { Link } from "wouter";
import { type Draft, isLive } from "../api/types";
import { draftPath } from "../app/paths";
import { useWords } from "../i18n";
import { buttonClass } from "../ui/Button";
import { Clashes } from "./Clashes";
import { Seating } from "./Seating";
import { usePlan } from "./usePlan";
import { Writing } from "./Writing";

export function IntentStep({ draft, onMade }: { draft?: Draft; onMade: (id: string) => void }) {
  const words = useWords().intent;
  const planning = usePlan(draft, onMade);
  const { plan, editor } = planning;
  const lastSave = editor.saving.use();
  const saving = planning.hasClashes ? "unsaved" : lastSave;
  return (
    <div className="mx-auto w-full max-w-3xl pb-12">
      <Clashes editor={editor} />
      {draft && isLive(draft.status) ? (
        <div className="card mt-6 space-y-4 p-6">
          <h1 className="font-semibold text-xl">{words.underWay}</h1>
          <p className="whitespace-pre-wrap text-muted">{plan.brief ?? plan.intent}</p>
          <Link href={draftPath(draft.id, 2)} className={buttonClass("primary")}>
            {words.toTable}
          </Link>
        </div>
      ) : plan.seating ? (
        <Seating planning={planning} draft={draft} />
      ) : (
        <Writing planning={planning} />
      )}
      <p className={`mt-4 h-5 text-center text-xs ${saving === "unsaved" ? "text-bad" : "text-muted"}`}>
        {saving !== "clean" && words[saving]}
      </p>
    </div>
  );
}
