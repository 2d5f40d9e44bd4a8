import { ArrowDown } from "lucide-react";
import { useCallback, useMemo, useRef, useState } from "react";
import { useJobActions } from "../api/jobActions";
import { useJob, useUnreadMessages } from "../api/queries";
import { type Bubble, isLive, type Job, type Status } from "../api/types";
import { PrefectLink } from "../app/PrefectLink";
import { ForkDialog, type Forking } from "../fork/ForkDialog";
import { useWords } from "../i18n";
import { ConnectionNotice } from "../live/ConnectionNotice";
import { hasClosed } from "../live/stances";
import { isVoting, spokenSoFar, type Talk } from "../live/talk";
import { useTalk } from "../live/useTalk";
import { LOOKS } from "../seats/looks";
import { Button } from "../ui/Button";
import { Awaited } from "../ui/Notice";
import { Controls } from "./Controls";
import { type Cast, taskOf, useCast } from "./cast";
import { BrokenOff, Finished } from "./Endings";
import { Proposal } from "./Proposal";
import { QuestionCard } from "./QuestionCard";
import { Standing } from "./Standing";
import { TableHeading } from "./TableHeading";
import { Transcript } from "./Transcript";
import { TurnInProgress, UserWords } from "./TurnView";
import { Unsent } from "./Unsent";
import { useFollowing } from "./useFollowing";

export function LiveTable({ jobId, title }: { jobId: string; title: string }) {
  const talk = useTalk(jobId);
  const job = useJob(jobId);
  if (job.data && talk.status) return <Table talk={{ ...talk, status: talk.status }} job={job.data} title={title} />;
  return (
    <>
      <ConnectionNotice talk={talk} />
      <Awaited query={job} />
    </>
  );
}

function Table({ talk, job, title }: { talk: Talk & { status: Status }; job: Job; title: string }) {
  const { table } = useWords();
  const cast = useCast(talk.nodes);
  const content = useRef<HTMLDivElement>(null);
  const { isFollowing, follow } = useFollowing(content);
  const [forking, setForking] = useState<Forking>();
  const { say } = useJobActions(job.id);
  const { bubbles, question } = talk;
  const forkAfter = useCallback((after: Bubble) => setForking({ after }), []);
  const last = bubbles.at(-1);
  const listens = isLive(talk.status) && talk.phase !== "report_drawing";
  const unsent = {
    draftId: job.draftId,
    onSend: listens ? (content: string) => say.mutateAsync({ content }) : undefined,
    onFork: last && talk.status === "done" ? (box: string) => setForking({ after: last, box }) : undefined,
  };
  // While it is being asked, a question stands in its card and not in a bubble too.
  const shown = useMemo(
    () => (question && bubbles.at(-1)?.content === question.question ? bubbles.slice(0, -1) : bubbles),
    [bubbles, question],
  );
  return (
    <div className="flex flex-1 flex-col gap-x-8 @table:grid @table:grid-cols-[minmax(0,1fr)_18rem]">
      <Standing talk={talk} job={job} cast={cast} title={title} />
      {forking && <ForkDialog job={job} {...forking} onClose={() => setForking(undefined)} />}
      <div ref={content} className="flex flex-1 flex-col @max-table:pt-4">
        <section aria-label={table.transcript} className="flex-1 space-y-6 pb-6">
          <TableHeading title={title} intent={job.intent} />
          <div className="empty:hidden @table:hidden">
            <PrefectLink jobId={job.id} />
          </div>
          <Transcript bubbles={shown} cast={cast} onFork={forkAfter} />
          {talk.status === "running" && <Speaker talk={talk} cast={cast} leaderId={job.coordinatorName} />}
          {talk.status !== "done" && <Unread jobId={job.id} talk={talk} />}
          {hasClosed(talk) && <Proposal talk={talk} />}
          {question ? (
            <QuestionCard key={question.questionId} jobId={job.id} draftId={job.draftId} question={question} />
          ) : (
            <Unsent box="answer" {...unsent} />
          )}
          {!listens && <Unsent box="message" {...unsent} />}
          {(talk.error || talk.status === "cancelled") && <BrokenOff job={job} error={talk.error} />}
          {talk.step3 && <Finished job={job} step3={talk.step3} />}
        </section>
        {isLive(talk.status) && (
          <div className="sticky bottom-0 z-20 -mx-4 space-y-2.5 border-t bg-paper px-4 py-3">
            {!isFollowing && (
              <Button
                icon={ArrowDown}
                onClick={follow}
                className="absolute -top-12 left-1/2 -translate-x-1/2 rounded-full! shadow-float"
              >
                {table.latest}
              </Button>
            )}
            <ConnectionNotice talk={talk} />
            <Controls talk={talk} job={job} onSpoke={follow} />
          </div>
        )}
      </div>
    </div>
  );
}

function Speaker({ talk, cast, leaderId }: { talk: Talk; cast: Cast; leaderId: string }) {
  const { table, vote } = useWords();
  const { activeAgentId, bubbles } = talk;
  if (isVoting(talk)) return <p className="text-center text-muted text-sm">{vote.underWay}</p>;
  if (talk.phase === "leader_thinking") {
    const name = bubbles.findLast((bubble) => bubble.agentId === leaderId)?.name ?? table.leader;
    return <TurnInProgress look={LOOKS.leader} name={name} text={spokenSoFar(talk)} />;
  }
  if (!activeAgentId) return null;
  const seat = cast(activeAgentId);
  return <TurnInProgress look={seat} name={seat.name} task={taskOf(bubbles, activeAgentId)} text={spokenSoFar(talk)} />;
}

function Unread({ jobId, talk }: { jobId: string; talk: Talk }) {
  const read = talk.bubbles.filter((bubble) => bubble.role === "user").length;
  const waiting = useUnreadMessages(jobId, read).data ?? [];
  return waiting.map(({ number, content }) => <UserWords key={number} text={content} />);
}
