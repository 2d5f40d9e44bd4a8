import { ArrowRight, CircleStop, Flag, Moon } from "lucide-react";
import { useLocation } from "wouter";
import { useJobActions } from "../api/jobActions";
import { isHeld, type Job, type Status } from "../api/types";
import { askToNotify } from "../app/notifications";
import { draftPath } from "../app/paths";
import { useWords } from "../i18n";
import { useTray } from "../knowledge/Tray";
import { ModelWaitNotice } from "../live/ModelWaitNotice";
import { StatusLine } from "../live/StatusLine";
import { isVoting, type Talk } from "../live/talk";
import { Button } from "../ui/Button";
import { Composer } from "../ui/Composer";
import { Badge } from "../ui/Notice";
import { NoWorkerNotice } from "../ui/NoWorkerNotice";
import { toast } from "../ui/toasts";
import { boxName } from "./Unsent";

/** What the user can do to a live job. */
export function Controls({ talk, job, onSpoke }: { talk: Talk & { status: Status }; job: Job; onSpoke: () => void }) {
  const { table, status, phase, stopReason, vote } = useWords();
  const [, navigate] = useLocation();
  const { say, conclude, background, cancel } = useJobActions(job.id);
  const tray = useTray(boxName("message", job.draftId));
  async function send(content: string) {
    await say.mutateAsync({ content, documentIds: tray.ids });
    tray.remove(tray.ids);
    onSpoke();
  }
  const held = isHeld(talk);
  const isDrawing = talk.phase === "report_drawing";
  // A mutation's own callbacks are dropped if the job ends, and takes these controls away, before they run.
  const thenDo = (action: typeof conclude, next: () => void) => () => action.mutateAsync().then(next, () => undefined);
  const toReport = thenDo(conclude, () => navigate(draftPath(job.draftId, 3)));
  function leave() {
    void askToNotify(); // A browser asks only upon a click.
    return thenDo(background, () => toast(table.backgrounded))();
  }
  return (
    <div className="space-y-2.5">
      {talk.status !== "awaiting_input" && <NoWorkerNotice />}
      <ModelWaitNotice jobId={job.id} wait={talk.modelWait} />
      {held && job.stopReason && (
        <div className="rounded-xl bg-accent-soft px-4 py-2.5">
          <p className="font-semibold text-accent">{stopReason[job.stopReason]}</p>
          <p className="text-[13px] text-muted max-sm:hidden">{table.heldHint}</p>
        </div>
      )}
      {/* Hidden rather than removed, so that what was typed outlasts a question. */}
      <div hidden={isDrawing || Boolean(talk.question)}>
        <Composer
          name={boxName("message", job.draftId)}
          label={table.message}
          placeholder={held ? table.heldPlaceholder : table.messagePlaceholder}
          busy={say.isPending}
          tray={tray}
          filesSuffice
          onSend={send}
        />
      </div>
      <div className="flex flex-wrap items-center justify-end gap-x-2 gap-y-1.5">
        <p role="status" className="mr-auto flex items-center gap-2 text-sm">
          <StatusLine
            {...talk}
            running={
              talk.status === "queued"
                ? status.queued
                : talk.modelWait
                  ? status.inLine
                  : isVoting(talk)
                    ? vote.underWay
                    : phase[talk.phase]
            }
            asking={status.waiting}
          />
          {!job.attended && !talk.question && <Badge>{table.inBackground}</Badge>}
        </p>
        <div className="flex flex-wrap justify-end gap-1.5 max-sm:*:px-2.5 max-sm:[&_svg:not(.animate-spin)]:hidden sm:gap-2">
          <Button look="quiet" icon={CircleStop} busy={cancel.isPending} onClick={() => cancel.mutate()}>
            {table.stop}
          </Button>
          {job.attended && (
            <Button icon={Moon} busy={background.isPending} onClick={leave}>
              {table.background}
            </Button>
          )}
          {held ? (
            <Button look="primary" icon={ArrowRight} busy={conclude.isPending} onClick={toReport}>
              {table.toReport}
            </Button>
          ) : (
            !isDrawing && (
              <Button
                icon={Flag}
                disabled={job.concluding}
                busy={conclude.isPending}
                onClick={thenDo(conclude, () => toast(table.concluding))}
              >
                {table.conclude}
              </Button>
            )
          )}
        </div>
      </div>
    </div>
  );
}
