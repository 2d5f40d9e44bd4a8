import { ArrowRight } from "lucide-react";
import { useEffect, useRef } from "react";
import type { Intake } from "../api/types";
import { useWords } from "../i18n";
import { mayTakeFocus } from "../lib/focus";
import { isPlainEnter } from "../lib/keys";
import { Button } from "../ui/Button";
import { Chip } from "../ui/fields";

interface Props {
  questions: Intake["questions"];
  answers: Record<string, string>;
  busy: boolean;
  onChange: (answers: Record<string, string>) => void;
  onSend: (message: string) => void;
  onSkip: (unsent: string) => void;
}

export function Questions({ questions, answers, busy, onChange, onSend, onSkip }: Props) {
  const words = useWords().intent;
  const heading = useRef<HTMLHeadingElement>(null);
  useEffect(() => {
    if (mayTakeFocus()) heading.current?.focus();
  }, []);
  const answerTo = (question: string) => (Object.hasOwn(answers, question) ? (answers[question] as string) : "");
  const message = questions
    .filter(({ question }) => answerTo(question).trim())
    .map(({ question }) => `${question} ${answerTo(question).trim()}`)
    .join("\n");
  return (
    <section className="card animate-rise space-y-5 p-4 sm:p-5">
      <h2 ref={heading} tabIndex={-1} className="eyebrow outline-none">
        {words.questionsTitle}
      </h2>
      {questions.map(({ question, options }) => {
        const given = answerTo(question);
        const answer = (text: string) => onChange({ ...answers, [question]: text });
        return (
          <fieldset key={question} disabled={busy} className="min-w-0">
            <legend className="mb-2 font-medium wrap-anywhere">{question}</legend>
            <div className="flex flex-wrap gap-2">
              {options.map((option) => (
                <Chip
                  key={option}
                  aria-pressed={given === option}
                  onClick={() => answer(given === option ? "" : option)}
                >
                  {option}
                </Chip>
              ))}
              <OwnAnswer options={options} given={given} onChange={answer} onEnter={() => onSend(message)} />
            </div>
          </fieldset>
        );
      })}
      <div className="flex flex-wrap justify-end gap-2">
        <Button look="quiet" onClick={() => onSkip(message)}>
          {words.skip}
        </Button>
        <Button look="primary" icon={ArrowRight} busy={busy} disabled={!message} onClick={() => onSend(message)}>
          {busy ? words.reading : words.sendAnswers}
        </Button>
      </div>
    </section>
  );
}

interface OwnAnswerProps {
  options: string[];
  given: string;
  onChange: (text: string) => void;
  onEnter: () => void;
}

function OwnAnswer({ options, given, onChange, onEnter }: OwnAnswerProps) {
  const { ownAnswer } = useWords().intent;
  // Typing "Yes, but" passes through the option "Yes", which must not empty the box.
  const typed = useRef("");
  return (
    <input
      aria-label={ownAnswer}
      placeholder={ownAnswer}
      value={options.includes(given) && typed.current !== given ? "" : given}
      onChange={({ target }) => {
        typed.current = target.value;
        onChange(target.value);
      }}
      onKeyDown={(event) => isPlainEnter(event) && onEnter()}
      className="field h-9 w-48 flex-auto rounded-full px-3.5 sm:text-sm"
    />
  );
}
