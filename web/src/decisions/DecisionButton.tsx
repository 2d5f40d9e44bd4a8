import { CalendarCheck } from "lucide-react";
import { useState } from "react";
import { Link } from "wouter";
import type { Decision, Draft } from "../api/types";
import { decisionPath } from "../app/paths";
import { useDecisionWords } from "../i18n/decisions";
import { daysFromNow } from "../lib/format";
import { Button, buttonClass } from "../ui/Button";
import { FormDialog } from "../ui/Dialog";
import { isSendable, LongField, TextField } from "../ui/fields";
import { toast } from "../ui/toasts";
import { useDecision, useRecording } from "./decision";

const USUAL_DAYS = 90;

export function DecisionButton({ draft }: { draft: Draft }) {
  const words = useDecisionWords();
  const decision = useDecision(draft.id).data;
  const [isOpen, setOpen] = useState(false);
  return (
    <>
      {decision ? (
        <Link href={decisionPath(draft.id)} className={buttonClass("quiet")}>
          <CalendarCheck size={16} className="text-accent" />
          {words.yours}
        </Link>
      ) : (
        <Button look="quiet" icon={CalendarCheck} disabled={decision === undefined} onClick={() => setOpen(true)}>
          {words.record}
        </Button>
      )}
      {isOpen && <ChoiceDialog draftId={draft.id} onClose={() => setOpen(false)} />}
    </>
  );
}

export function ChoiceDialog({ draftId, old, onClose }: { draftId: string; old?: Decision; onClose: () => void }) {
  const words = useDecisionWords();
  const [choice, setChoice] = useState(old?.choice ?? "");
  const [note, setNote] = useState(old?.note ?? "");
  const [reviewOn, setReviewOn] = useState(old ? (old.reviewOn ?? "") : daysFromNow(USUAL_DAYS));
  function done() {
    toast(words.recorded);
    onClose();
  }
  const submission = useRecording(draftId, () => ({ choice, note, reviewOn: reviewOn || null }), done);
  return (
    <FormDialog title={words.record} incomplete={!isSendable(choice)} {...{ submission, onClose }}>
      <LongField label={words.choice} hint={words.choiceHint} value={choice} onChange={setChoice} />
      <LongField label={words.note} value={note} onChange={setNote} />
      <TextField label={words.reviewOn} hint={words.reviewHint} type="date" value={reviewOn} onChange={setReviewOn} />
    </FormDialog>
  );
}
