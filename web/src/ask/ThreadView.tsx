import { ArrowLeft } from "lucide-react";
import { Fragment, useEffect, useRef } from "react";
import { Link } from "wouter";
import { hasCode } from "../api/client";
import type { Run } from "../api/types";
import { NotFound } from "../app/NotFound";
import { usePageTitle } from "../app/title";
import { useWords } from "../i18n";
import { putInTrayIfEmpty } from "../knowledge/Tray";
import { UserWords } from "../table/TurnView";
import { useFollowing } from "../table/useFollowing";
import { Button, buttonClass } from "../ui/Button";
import { Awaited, ErrorNotice, Fault, Notice } from "../ui/Notice";
import { AnswerInProgress, FinishedAnswer } from "./AnswerView";
import { asShown, attachedTo, documentsIn, questionsIn } from "./exchanges";
import { QuestionBox, useFixedMode } from "./QuestionBox";
import { useAsking, useThread } from "./threads";

export function ThreadView({ threadId }: { threadId: string }) {
  const { ask, common } = useWords();
  const query = useThread(threadId);
  const content = useRef<HTMLDivElement>(null);
  const { follow } = useFollowing(content);
  const { title = "", status, runs = [], values } = query.data ?? {};
  const [run] = runs;
  const shown = asShown(values?.messages ?? [], runs);
  const lastFiles = attachedTo(values?.messages.findLast(({ type }) => type === "human"));
  const again = useAsking(threadId, useFixedMode(), lastFiles);
  // A follow-up reads the same files, unless the user takes them off.
  const lastFilesKey = JSON.stringify(lastFiles);
  useEffect(() => {
    if (lastFilesKey !== "[]") putInTrayIfEmpty(`ask.${threadId}`, JSON.parse(lastFilesKey));
  }, [threadId, lastFilesKey]);
  usePageTitle(title);
  if (hasCode(query.error, "not_found")) return <NotFound />;
  return (
    <div ref={content} className="mx-auto flex w-full max-w-3xl flex-1 flex-col px-4 pt-3">
      <div className="flex-1 space-y-5 pb-6">
        <Link href="/ask" className={`${buttonClass("quiet")} -ml-3`}>
          <ArrowLeft size={16} />
          {ask.all}
        </Link>
        <h1 className="sr-only">{title || ask.title}</h1>
        {query.data ? <ErrorNotice error={query.error} /> : <Awaited query={query} />}
        {shown.map(({ message, brokenOff }, index) =>
          message.type === "ai" ? (
            <FinishedAnswer
              key={message.id}
              threadId={threadId}
              answer={message}
              questions={questionsIn(shown.slice(0, index))}
              documentIds={documentsIn(shown.slice(0, index + 1)).join(" ")}
            />
          ) : (
            <Fragment key={message.id}>
              <UserWords text={message.content} turn={index + 1} documents={attachedTo(message)} />
              {brokenOff && (
                <div className="space-y-2">
                  <WhyUnanswered run={brokenOff} />
                  {brokenOff === run && status !== "busy" && (
                    <Button busy={again.isPending} onClick={() => again.mutate(message.content)}>
                      {common.tryAgain}
                    </Button>
                  )}
                </div>
              )}
            </Fragment>
          ),
        )}
        {run && status === "busy" && <AnswerInProgress key={run.run_id} threadId={threadId} run={run} />}
      </div>
      <div className="sticky bottom-0 z-20 -mx-4 border-t bg-paper px-4 py-3">
        <QuestionBox threadId={threadId} busy={status === "busy"} onAsked={follow} />
      </div>
    </div>
  );
}

export function WhyUnanswered({ run }: { run: Run }) {
  const { ask } = useWords();
  if (run.status !== "error") return <Notice>{ask.stopped}</Notice>;
  return (
    <Notice tone="bad">
      <Fault code={run.error_code} detail={run.error ?? ""} />
    </Notice>
  );
}
