import { CalendarCheck } from "lucide-react";
import { Link } from "wouter";
import { decisionPath } from "../app/paths";
import { useDecisionWords } from "../i18n/decisions";
import { daysFromNow } from "../lib/format";
import { useKeptForm } from "../settings/forms";
import { Button, buttonClass } from "../ui/Button";
import { FormDialog } from "../ui/Dialog";
import { isSendable, LongField, TextField } from "../ui/fields";
import { toast } from "../ui/toasts";
import { useDecision, useRecording } from "./decision";

const USUAL_DAYS = 90;

export function DecisionButton({ draftId, revision }: { draftId: string; revision: number }) {
  const words = useDecisionWords();
  const decision = useDecision(draftId).data;
  const { form, open } = useChoiceForm(draftId);
  return (
    <>
      {decision ? (
        <Link href={decisionPath(draftId)} className={buttonClass("quiet")}>
          <CalendarCheck size={16} className="text-accent" />
          {words.yours}
        </Link>
      ) : (
        <Button
          look="quiet"
          icon={CalendarCheck}
          disabled={decision === undefined}
          onClick={() => open({ choice: "", note: "", reviewOn: daysFromNow(USUAL_DAYS) })}
        >
          {words.record}
        </Button>
      )}
      {form && <ChoiceDialog draftId={draftId} revision={revision} />}
    </>
  );
}

export const useChoiceForm = (draftId: string) =>
  useKeptForm<{ choice: string; note: string; reviewOn: string }>(`decision.${draftId}`);

/** It is open for as long as its form is. */
export function ChoiceDialog({ draftId, revision }: { draftId: string; revision: number | null }) {
  const words = useDecisionWords();
  const { form, update, close } = useChoiceForm(draftId);
  const { choice = "", note = "", reviewOn = "" } = form ?? {};
  function done() {
    toast(words.recorded);
    close();
  }
  const submission = useRecording(draftId, () => ({ choice, note, reviewOn: reviewOn || null, revision }), done);
  return (
    <FormDialog title={words.record} incomplete={!isSendable(choice)} submission={submission} onClose={close}>
      <LongField
        label={words.choice}
        hint={words.choiceHint}
        value={choice}
        onChange={(choice) => update({ choice })}
      />
      <LongField label={words.note} value={note} onChange={(note) => update({ note })} />
      <TextField
        label={words.reviewOn}
        hint={words.reviewHint}
        type="date"
        value={reviewOn}
        onChange={(reviewOn) => update({ reviewOn })}
      />
    </FormDialog>
  );
}
