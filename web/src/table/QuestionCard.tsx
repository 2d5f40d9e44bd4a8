import { MessageCircleQuestionMark } from "lucide-react";
import { useJobActions } from "../api/jobActions";
import type { Question } from "../api/types";
import { useWords } from "../i18n";
import { Composer } from "../ui/Composer";
import { Chip } from "../ui/fields";
import { Markdown } from "../ui/Markdown";

export function QuestionCard({
  jobId,
  question: { question, questionId, options },
}: {
  jobId: string;
  question: Question;
}) {
  const { table } = useWords();
  const { answer } = useJobActions(jobId);
  const busy = answer.isPending || answer.isSuccess;
  return (
    <section
      aria-label={table.asks}
      className="space-y-3 rounded-2xl border border-warn-dot/50 bg-warn-soft p-4 sm:p-5"
    >
      <p className="flex items-center gap-2 font-medium text-sm text-warn">
        <MessageCircleQuestionMark size={17} />
        {table.asks}
      </p>
      <Markdown text={question} />
      <div className="flex flex-wrap gap-2 empty:hidden">
        {[...new Set(options)].map((option) => (
          <Chip key={option} disabled={busy} onClick={() => answer.mutate({ answer: option, questionId })}>
            {option}
          </Chip>
        ))}
      </div>
      <Composer
        name={`answer.${questionId}`}
        label={table.answer}
        placeholder={table.answer}
        busy={busy}
        onSend={(text) => answer.mutateAsync({ answer: text, questionId })}
      />
    </section>
  );
}
