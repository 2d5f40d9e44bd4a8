import { ArrowLeft } from "lucide-react";
import { useRef } from "react";
import { Link } from "wouter";
import { hasCode } from "../api/client";
import { NotFound } from "../app/NotFound";
import { usePageTitle } from "../app/title";
import { useWords } from "../i18n";
import { UserWords } from "../table/TurnView";
import { useFollowing } from "../table/useFollowing";
import { Button, buttonClass } from "../ui/Button";
import { Awaited, ErrorNotice, Fault, Notice } from "../ui/Notice";
import { AnswerInProgress, FinishedAnswer } from "./AnswerView";
import { fixedMode, QuestionBox } from "./QuestionBox";
import { useAsking, useThread } from "./threads";

export function ThreadView({ threadId }: { threadId: string }) {
  const { ask, common } = useWords();
  const query = useThread(threadId);
  const content = useRef<HTMLDivElement>(null);
  const { follow } = useFollowing(content);
  const again = useAsking(threadId, fixedMode.use());
  const { title = "", status, run, values } = query.data ?? {};
  const messages = values?.messages ?? [];
  const unanswered = messages.at(-1)?.type === "human" ? messages.at(-1) : undefined;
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
        {messages.map((message, index) =>
          message.type === "ai" ? (
            <FinishedAnswer
              key={message.id}
              threadId={threadId}
              answer={message}
              question={messages[index - 1]?.content}
            />
          ) : (
            <UserWords key={message.id} text={message.content} turn={index + 1} />
          ),
        )}
        {run && status === "busy" && <AnswerInProgress key={run.run_id} threadId={threadId} runId={run.run_id} />}
        {run && unanswered && status !== "busy" && (
          <div className="space-y-2">
            <Notice tone={run.status === "error" ? "bad" : "plain"}>
              {run.status === "error" ? <Fault code={run.error_code} detail={run.error ?? ""} /> : ask.stopped}
            </Notice>
            <Button busy={again.isPending} onClick={() => again.mutate(unanswered.content)}>
              {common.tryAgain}
            </Button>
          </div>
        )}
      </div>
      <div className="sticky bottom-0 z-20 -mx-4 border-t bg-paper px-4 py-3">
        <QuestionBox threadId={threadId} busy={status === "busy"} onAsked={follow} />
      </div>
    </div>
  );
}
