import { ArrowRight } from "lucide-react";
import { useEffect, useRef, useState } from "react";
import type { Intake } from "../api/types";
import { useWords } from "../i18n";
import { mayTakeFocus } from "../lib/focus";
import { isPlainEnter } from "../lib/keys";
import { Button } from "../ui/Button";
import { Chip, Field, TextArea } from "../ui/fields";
import { type Answers, answerTo, asMessage } from "./plan";

interface Props {
  questions: Intake["questions"];
  answers: Answers;
  busy: boolean;
  onChange: (answers: Answers) => void;
  onSend: (message: string) => void;
  onSkip: () => void;
}

export function Questions({ questions, answers, busy, onChange, onSend, onSkip }: Props) {
  const words = useWords().intent;
  const heading = useRef<HTMLHeadingElement>(null);
  useEffect(() => {
    if (mayTakeFocus()) heading.current?.focus();
  }, []);
  const message = asMessage(
    answers,
    questions.map(({ question }) => question),
  );
  return (
    <section className="card animate-rise space-y-5 p-4 sm:p-5">
      <h2 ref={heading} tabIndex={-1} className="eyebrow outline-none">
        {words.questionsTitle}
      </h2>
      {questions.map(({ question, options }) => {
        const { option: chosen, typed } = parts(answerTo(answers, question), options);
        const answer = (option: string, text: string) =>
          onChange({ ...answers, [question]: joined(option, text, options) });
        return (
          <fieldset key={question} disabled={busy} className="min-w-0">
            <legend className="mb-2 font-medium wrap-anywhere">{question}</legend>
            <div className="flex flex-wrap gap-2">
              {options.map((option) => (
                <Chip
                  key={option}
                  aria-pressed={chosen === option}
                  onClick={() => answer(chosen === option ? "" : option, typed)}
                >
                  {option}
                </Chip>
              ))}
              <input
                aria-label={words.ownAnswer}
                placeholder={words.ownAnswer}
                value={typed}
                onChange={({ target }) => answer(chosen, target.value)}
                onKeyDown={(event) => isPlainEnter(event) && onSend(message)}
                className="field h-9 w-48 flex-auto rounded-full px-3.5 sm:text-sm"
              />
            </div>
          </fieldset>
        );
      })}
      <div className="flex flex-wrap justify-end gap-2">
        <Button look="quiet" onClick={onSkip}>
          {words.skip}
        </Button>
        <Button look="primary" icon={ArrowRight} busy={busy} disabled={!message} onClick={() => onSend(message)}>
          {busy ? words.reading : words.sendAnswers}
        </Button>
      </div>
    </section>
  );
}

/** An answer is an option, the user's own words, or the option with those on the next line. */
function parts(answer: string, options: string[]) {
  const option = options.find((each) => answer === each || answer.startsWith(`${each}\n`)) ?? "";
  return { option, typed: answer.slice(option.length).replace(/^\n/, "") };
}

/** Typing "Yes, but" passes through the option "Yes", which must not choose it and empty the box. */
function joined(option: string, typed: string, options: string[]): string {
  return typed && (option || options.includes(typed)) ? `${option}\n${typed}` : option || typed;
}

/** Answers to questions that are no longer open. They reach the table, so they can be corrected or emptied. */
export function EarlierAnswers({
  open,
  answers,
  busy,
  onChange,
}: Pick<Props, "answers" | "busy" | "onChange"> & { open: Intake["questions"] }) {
  const words = useWords().intent;
  const [edited, setEdited] = useState<string>(); // Its box stays while it is empty.
  const earlier = Object.entries(answers).filter(
    ([question, answer]) => (answer || question === edited) && !open.some((each) => each.question === question),
  );
  if (!earlier.length) return null;
  return (
    <section className="card space-y-3 p-4 sm:p-5">
      <h2 className="eyebrow">{words.answersTitle}</h2>
      {earlier.map(([question, answer]) => (
        <Field key={question} label={question || words.added}>
          {(control) => (
            <TextArea
              {...control}
              rows={1}
              readOnly={busy}
              value={answer}
              onChange={(text) => {
                setEdited(question);
                onChange({ ...answers, [question]: text });
              }}
              className="field max-h-40"
            />
          )}
        </Field>
      ))}
    </section>
  );
}
