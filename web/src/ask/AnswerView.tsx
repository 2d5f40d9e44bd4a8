import { Square, Users } from "lucide-react";
import { memo } from "react";
import { useLocation } from "wouter";
import type { Run, ThreadMessage } from "../api/types";
import { useWords } from "../i18n";
import { carriedDocuments, chosenSample } from "../intent/Samples";
import { useWaitInWords } from "../live/ModelWaitNotice";
import { Citable } from "../sources/citations";
import { FileList, SourceList } from "../sources/Evidence";
import { Button, Spinner } from "../ui/Button";
import { Folded } from "../ui/Folded";
import { GrowingMarkdown, Markdown } from "../ui/Markdown";
import { Notice } from "../ui/Notice";
import { NoWorkerNotice } from "../ui/NoWorkerNotice";
import { about, executionsOf, textOf } from "./answers";
import { Route, useModeName } from "./Route";
import { useStopping } from "./threads";
import { useProgress } from "./useProgress";

const CARD = "card space-y-2.5 rounded-tl-md px-4 py-3.5 sm:px-5";

interface Props {
  threadId: string;
  answer: ThreadMessage;
  /** All that led to it, since a follow-up does not stand alone. */
  questions: string;
  /** With spaces between, so that an answer that has not changed is not drawn again. */
  documentIds: string;
}

export const FinishedAnswer = memo(function FinishedAnswer({ threadId, answer, questions, documentIds }: Props) {
  const { ask, table } = useWords();
  const [, navigate] = useLocation();
  const nameOf = useModeName();
  const { mode, routing, sources, files, truncated, unsourced, incomplete } = about(answer);
  const verdict = routing.at(-1)?.passed ? ask.passed : ask.failed;
  function carryOver(intent: string) {
    navigate("/");
    carriedDocuments.set(documentIds.split(" ").filter(Boolean));
    chosenSample.set(intent);
  }
  return (
    <article aria-label={ask.answer} className={CARD}>
      {routing.length > 0 ? (
        <Folded label={`${routing.map((each) => nameOf(each.mode)).join(" → ")} · ${verdict}`}>
          <Route executions={routing} />
        </Folded>
      ) : (
        mode && <p className="text-muted text-sm">{`${nameOf(mode)} · ${ask.unchecked}`}</p>
      )}
      {incomplete && <Notice tone="warn">{ask.incomplete}</Notice>}
      <Citable value={sources}>
        <Markdown text={textOf(answer)} corrections={about(answer).corrections} />
      </Citable>
      {truncated && <Notice tone="warn">{table.truncated}</Notice>}
      {unsourced && <Notice tone="warn">{ask.unsourced}</Notice>}
      <SourceList sources={sources} />
      <FileList folder={`/api/threads/${encodeURIComponent(threadId)}/files`} paths={files} />
      {questions && (
        <Button look="quiet" icon={Users} className="-mb-1.5 -ml-3" onClick={() => carryOver(questions)}>
          {ask.toRoundtable}
        </Button>
      )}
    </article>
  );
});

export function AnswerInProgress({
  threadId,
  run,
  isRouted = true,
}: {
  threadId: string;
  run: Run;
  isRouted?: boolean;
}) {
  const { ask, table } = useWords();
  const { steps, text, wait } = useProgress(threadId, run.run_id);
  const inWords = useWaitInWords();
  const stopping = useStopping(threadId);
  const now = steps.at(-1);
  const stage = now?.stage ?? (run.status === "pending" ? "queued" : "starting");
  const doing = stage === "tool" ? [now?.tool, now?.subject].filter(Boolean).join(" · ") : ask.stages[stage];
  return (
    <article aria-busy aria-label={ask.answer} className={CARD}>
      {isRouted && <Route executions={executionsOf(steps)} />}
      {text && <GrowingMarkdown text={text} />}
      {wait && <Notice tone="warn">{inWords(wait)}</Notice>}
      <div className="flex items-center gap-2 text-muted text-sm">
        <Spinner />
        <span role="status" className="min-w-0 flex-1 truncate">
          {doing}
        </span>
        <Button look="quiet" icon={Square} busy={stopping.isPending} onClick={() => stopping.mutate(run.run_id)}>
          {table.stop}
        </Button>
      </div>
      <NoWorkerNotice />
    </article>
  );
}
