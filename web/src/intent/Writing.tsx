import { ArrowRight } from "lucide-react";
import { useEffect } from "react";
import { useRecentDrafts } from "../api/queries";
import { useWords } from "../i18n";
import { mayTakeFocus } from "../lib/focus";
import { Button } from "../ui/Button";
import { isSendable, LengthWarning, TextArea } from "../ui/fields";
import { ErrorNotice, Notice } from "../ui/Notice";
import { Attachments } from "./Attachments";
import { type Answers, isRead, toSeats } from "./plan";
import { EarlierAnswers, Questions } from "./Questions";
import { carriedDocuments, chosenSample, Samples } from "./Samples";
import { useIntake } from "./useIntake";
import type { Planning } from "./usePlan";

/** The first half of Step 1: the user's own words, and the intake's questions about them. */
export function Writing({ planning }: { planning: Planning }) {
  const { plan, rounds, edit } = planning;
  const words = useWords().intent;
  const isHistoryEmpty = useRecentDrafts().data?.length === 0;
  const intake = useIntake(planning);
  const last = rounds.at(-1);
  const open = last?.questions ?? [];
  const isUpToDate = isRead(plan, rounds);
  const isAsking = open.length > 0;
  const maySend = isSendable(plan.intent) && !planning.hasClashes;

  const skip = () => edit((now) => toSeats(now, rounds));
  const answer = (answers: Answers) => edit({ answers });
  function goOn() {
    if (!maySend || intake.isPending) return;
    if (!isUpToDate || last?.fallback) intake.send(null);
    else if (!isAsking) skip();
  }

  const sample = chosenSample.use();
  useEffect(() => {
    if (!sample) return;
    chosenSample.set(null);
    const carried = carriedDocuments.get();
    carriedDocuments.set([]);
    edit(({ intent, documentIds }) => ({
      intent: intent.includes(sample) ? intent : `${intent}\n\n${sample}`.trim(),
      documentIds: [...new Set([...documentIds, ...carried])],
    }));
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
          onChange={(intent) => edit({ intent })}
          onEnter={goOn}
          className="max-h-[50vh] w-full rounded-2xl p-4 text-base outline-none sm:p-5"
        />
        {!(isAsking && isUpToDate) && (
          <div className="flex flex-wrap justify-end gap-2 px-3 pb-3">
            {!isAsking && (
              <Button look="quiet" disabled={!isSendable(plan.intent)} onClick={skip}>
                {words.skip}
              </Button>
            )}
            <Button
              look={isAsking ? "plain" : "primary"}
              icon={ArrowRight}
              busy={intake.isPending}
              disabled={!maySend}
              onClick={goOn}
            >
              {intake.isPending ? words.reading : words.next}
            </Button>
          </div>
        )}
      </div>
      <LengthWarning text={plan.intent} />
      {planning.hasNews && !planning.hasClashes && <Notice>{words.caughtUp}</Notice>}
      <EarlierAnswers open={open} answers={plan.answers} busy={intake.isPending} onChange={answer} />
      {isAsking && (
        <Questions
          key={rounds.length}
          questions={open}
          answers={plan.answers}
          busy={intake.isPending}
          onChange={answer}
          onSend={(message) => maySend && isSendable(message) && intake.send(isUpToDate ? message : null)}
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
