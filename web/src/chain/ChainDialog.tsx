import { Check, CircleStop, Eye } from "lucide-react";
import { useState } from "react";
import { useLocation } from "wouter";
import { useJobActions } from "../api/jobActions";
import { useJob } from "../api/queries";
import { isHeld, isLive } from "../api/types";
import { draftPath } from "../app/paths";
import { useWords } from "../i18n";
import { createStore } from "../lib/store";
import { ConnectionNotice } from "../live/ConnectionNotice";
import { ModelWaitNotice } from "../live/ModelWaitNotice";
import { StatusLine } from "../live/StatusLine";
import { standingInWords } from "../live/stances";
import { isVoting, spokenSoFar, type Talk } from "../live/talk";
import { useTalk } from "../live/useTalk";
import { Proposal } from "../table/Proposal";
import { QuestionCard } from "../table/QuestionCard";
import { Unsent } from "../table/Unsent";
import { Button } from "../ui/Button";
import { ConfirmDelete } from "../ui/ConfirmDelete";
import { Dialog, DialogFooter } from "../ui/Dialog";
import { Awaited, Fault, Notice } from "../ui/Notice";
import { ChainDiagram } from "./ChainDiagram";
import { stagesOf } from "./stages";

interface Watched {
  draftId: string;
  jobId: string;
  title: string;
}

const GLIMPSE_CHARACTERS = 160;

const watched = createStore<Watched | null>(null);
export const openChain = (job: Watched) => watched.set(job);
const close = () => watched.set(null);

export function OpenChainDialog() {
  const now = watched.use();
  return now && <ChainDialog key={now.jobId} {...now} />;
}

function ChainDialog({ draftId, jobId, title }: Watched) {
  const words = useWords();
  const [, navigate] = useLocation();
  const talk = useTalk(jobId);
  const job = useJob(jobId).data;
  const { cancel, conclude, say } = useJobActions(jobId);
  const [isStopping, setStopping] = useState(false);
  const { status, question } = talk;
  function view() {
    close();
    navigate(draftPath(draftId, 2));
  }
  return (
    <Dialog size="large" title={title || words.history.untitled} subtitle={<Phase talk={talk} />} onClose={close}>
      <div className="flex min-h-0 flex-col overflow-y-auto border-t bg-paper">
        {status && job ? (
          <ChainDiagram stages={stagesOf(talk, words.chain, job.orchestrationMode === "chain")} />
        ) : (
          <Awaited />
        )}
        <div className="mx-auto min-h-20 w-full max-w-2xl flex-none space-y-3 px-4 pb-6">
          <ConnectionNotice talk={talk} />
          <ModelWaitNotice jobId={jobId} wait={talk.modelWait} />
          {question ? (
            <QuestionCard key={question.questionId} jobId={jobId} draftId={draftId} question={question} />
          ) : talk.error ? (
            <Notice tone="bad">
              <Fault code={job?.errorCode} detail={talk.error} />
            </Notice>
          ) : (
            <Glimpse talk={talk} closing={job?.stopReason && words.stopReason[job.stopReason]} />
          )}
          {!question && (
            <Unsent
              box="answer"
              draftId={draftId}
              onSend={isLive(status) ? (content) => say.mutateAsync({ content }) : undefined}
            />
          )}
          <Proposal talk={talk} />
        </div>
      </div>
      <DialogFooter>
        <p className="mr-auto flex items-center gap-4 text-sm">
          {job && (
            <span className="whitespace-nowrap text-muted tabular-nums">
              {words.table.cycle(talk.cycle, job.maxCycles)}
            </span>
          )}
          <span role="status" className="flex">
            {status && <StatusLine status={status} phase={talk.phase} asking={words.status.waiting} />}
          </span>
        </p>
        <div className="flex flex-wrap justify-end gap-2">
          {isLive(status) && (
            <Button icon={CircleStop} onClick={() => setStopping(true)}>
              {words.chain.stop}
            </Button>
          )}
          <Button look={isHeld(talk) ? "plain" : "primary"} icon={Eye} onClick={view}>
            {words.chain.view}
          </Button>
          {isHeld(talk) && (
            <Button look="primary" icon={Check} busy={conclude.isPending} onClick={() => conclude.mutate()}>
              {words.chain.confirm}
            </Button>
          )}
        </div>
      </DialogFooter>
      {isStopping && isLive(status) && (
        <ConfirmDelete
          title={words.chain.stopTitle}
          action={words.table.stop}
          remove={() => cancel.mutateAsync()}
          onClose={() => setStopping(false)}
        >
          {words.chain.stopText}
        </ConfirmDelete>
      )}
    </Dialog>
  );
}

function Phase({ talk }: { talk: Talk }) {
  const { status, phase, question, modelWait } = talk;
  const words = useWords();
  if (!status) return words.common.loading;
  const doing = modelWait ? words.status.inLine : isVoting(talk) ? words.vote.underWay : words.phase[phase];
  const stopped = { queued: words.status.queued, error: words.table.failed, cancelled: words.table.stopped };
  const now = question ? words.table.asks : (stopped[status as keyof typeof stopped] ?? doing);
  return `${now} · ${standingInWords(talk, words.vote)}`;
}

/** The last few words spoken, or why the talk closed. */
function Glimpse({ talk, closing }: { talk: Talk; closing?: string | null }) {
  const said = spokenSoFar(talk) || talk.bubbles.at(-1)?.content || "";
  const prose = said.slice(-2000).replace(/^\s*\|.*$/gm, "");
  const tail = prose.replace(/[*#`>_]+|^\s*-+/gm, "").replace(/\s+/g, " ");
  const characters = [...tail];
  const text = characters.length > GLIMPSE_CHARACTERS ? `…${characters.slice(-GLIMPSE_CHARACTERS).join("")}` : tail;
  return (
    <p className="flex h-[2lh] flex-col-reverse overflow-hidden text-center text-muted text-sm">{closing || text}</p>
  );
}
