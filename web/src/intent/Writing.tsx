import { useMutation } from "@tanstack/react-query";
import { ArrowRight } from "lucide-react";
import { useEffect } from "react";
import { api, ofDraft, ok } from "../api/client";
import { refresh, useRecentDrafts } from "../api/queries";
import { SHOWN_INLINE } from "../api/queryClient";
import type { Intake } from "../api/types";
import { useWords } from "../i18n";
import { mayTakeFocus } from "../lib/focus";
import { Button } from "../ui/Button";
import { isSendable, LengthWarning, TextArea } from "../ui/fields";
import { ErrorNotice } from "../ui/Notice";
import { Attachments } from "./Attachments";
import type { Round } from "./plan";
import { Questions } from "./Questions";
import { chosenSample, Samples } from "./Samples";
import type { Planning } from "./usePlan";

/** The first half of Step 1: the user's own words, and the intake's questions about them. */
export function Writing({ planning, rounds }: { planning: Planning; rounds: Round[] }) {
  const { plan, edit, saver } = planning;
  const words = useWords().intent;
  const isHistoryEmpty = useRecentDrafts().data?.length === 0;
  const last = rounds.at(-1);
  const isAsking = Boolean(last?.questions.length);

  function toSeats(brief: string | null, from?: Intake) {
    const seats = from?.recommendedAgents.length ? from.recommendedAgents : plan.seats;
    edit({ seating: true, brief: brief === plan.intent.trim() ? null : brief, seats, answers: {} });
  }
  const intake = useMutation({
    async mutationFn(body: { message: string; restart: boolean }) {
      const request = { ...ofDraft(await saver.saveNow()), body: { ...body, model: plan.model } };
      const answer = await ok(api.POST("/api/roundtable-drafts/{draft_id}/intake", request));
      await refresh("draft");
      return answer;
    },
    meta: SHOWN_INLINE,
  });
  function send(message: string, restart: boolean) {
    if (intake.isPending || !isSendable(message)) return;
    intake.mutate({ message, restart }, { onSuccess: (answer) => answer.ready && toSeats(answer.intent, answer) });
  }
  function goOn() {
    if (last?.ready && !last.fallback) toSeats(last.intent, last);
    else if (!isAsking) send(plan.intent, true);
  }
  /** Answers that were given, sent or not, still reach the table. */
  function skip(unsent = "") {
    const soFar = rounds.length > 1 && last ? last.intent : plan.intent.trim();
    toSeats([soFar, unsent].filter(Boolean).join("\n\n"), last);
  }

  const sample = chosenSample.use();
  useEffect(() => {
    if (!sample) return;
    chosenSample.set(null);
    edit({ intent: sample });
  }, [sample, edit]);

  return (
    <div className="space-y-5">
      <div className="pt-[3vh] pb-2 text-center sm:pt-[7vh]">
        <h1 className="font-semibold text-[1.7rem] leading-tight tracking-tight sm:text-4xl">{words.title}</h1>
        <p className="mx-auto mt-3 max-w-2xl text-pretty text-muted">{words.lead}</p>
      </div>
      <div className="card outline-accent has-[textarea:focus]:outline-2">
        <TextArea
          autoFocus={mayTakeFocus()}
          rows={isAsking ? 1 : 4}
          aria-label={words.label}
          placeholder={words.placeholder}
          readOnly={intake.isPending}
          value={plan.intent}
          onChange={(intent) => edit({ intent, brief: null })}
          onEnter={goOn}
          className="max-h-[50vh] w-full rounded-2xl p-4 text-base outline-none sm:p-5"
        />
        {!isAsking && (
          <div className="flex flex-wrap justify-end gap-2 px-3 pb-3">
            <Button look="quiet" disabled={!isSendable(plan.intent)} onClick={() => skip()}>
              {words.skip}
            </Button>
            <Button
              look="primary"
              icon={ArrowRight}
              busy={intake.isPending}
              disabled={!isSendable(plan.intent)}
              onClick={goOn}
            >
              {intake.isPending ? words.reading : words.next}
            </Button>
          </div>
        )}
      </div>
      <LengthWarning text={plan.intent} />
      {last && isAsking && (
        <Questions
          key={rounds.length}
          questions={last.questions}
          answers={plan.answers}
          busy={intake.isPending}
          onChange={(answers) => edit({ answers })}
          onSend={(message) => send(message, false)}
          onSkip={skip}
        />
      )}
      <ErrorNotice error={intake.error} />
      <Attachments planning={planning} />
      {isHistoryEmpty && !plan.intent && (
        <section className="pt-3">
          <h2 className="eyebrow mb-1 px-3">{words.samplesTitle}</h2>
          <Samples onChoose={chosenSample.set} />
        </section>
      )}
    </div>
  );
}
