import { MessageCircleQuestionMark } from "lucide-react";
import { useJobActions } from "../api/jobActions";
import type { Question } from "../api/types";
import { useWords } from "../i18n";
import { useTray } from "../knowledge/Tray";
import { useKeptText } from "../lib/store";
import { Composer } from "../ui/Composer";
import { Chip } from "../ui/fields";
import { Markdown } from "../ui/Markdown";
import { boxName } from "./Unsent";

interface Props {
  jobId: string;
  draftId: string;
  question: Question;
}

export function QuestionCard({ jobId, draftId, question: { question, questionId, options } }: Props) {
  const { table } = useWords();
  const { answer, say } = useJobActions(jobId);
  const typed = useKeptText(boxName("answer", draftId));
  const tray = useTray(boxName("answer", draftId));
  const busy = say.isPending || answer.isPending || answer.isSuccess;
  /** Files go first, so that the leader has them when it reads the answer. */
  async function send(words: string) {
    if (tray.ids.length) await say.mutateAsync({ content: "", documentIds: tray.ids });
    tray.remove(tray.ids);
    await answer.mutateAsync({ answer: words, questionId });
  }
  /** What was typed under the question goes with the option. */
  function choose(option: string) {
    send([option, typed.text.trim()].filter(Boolean).join("\n\n")).then(
      () => typed.setText(""),
      () => undefined,
    );
  }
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
          <Chip key={option} disabled={busy || tray.isReading} onClick={() => choose(option)}>
            {option}
          </Chip>
        ))}
      </div>
      <Composer
        name={boxName("answer", draftId)}
        label={table.answer}
        placeholder={table.answer}
        busy={busy}
        tray={tray}
        onSend={send}
      />
    </section>
  );
}
