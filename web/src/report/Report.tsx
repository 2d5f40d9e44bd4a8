import clsx from "clsx";
import { GitCompareArrows, RotateCw, Share2 } from "lucide-react";
import { useRef, useState } from "react";
import { Link, useSearchParams } from "wouter";
import { useJobActions } from "../api/jobActions";
import { useJob } from "../api/queries";
import { type Draft, isLive, type Version, type View } from "../api/types";
import { draftPath } from "../app/paths";
import { DecisionButton } from "../decisions/DecisionButton";
import { useWords } from "../i18n";
import { useReportWords } from "../i18n/report";
import { StatusLine } from "../live/StatusLine";
import { useTalk } from "../live/useTalk";
import { Comments, ToComments } from "../share/Comments";
import { ShareDialog } from "../share/ShareDialog";
import { Unsent } from "../table/Unsent";
import { Button } from "../ui/Button";
import { Segmented } from "../ui/fields";
import { Fault, Notice } from "../ui/Notice";
import { ChangesDialog } from "./ChangesDialog";
import { ExportMenu } from "./ExportMenu";
import { FollowUp } from "./FollowUp";
import { ReportFrame, useReportPage } from "./ReportFrame";
import { useRevising } from "./revising";
import { VersionSelect } from "./VersionSelect";

/** The brief and one box. All else is a click away. */
export function Report({ draft, newest, versions }: { draft: Draft; newest: Version; versions: Version[] }) {
  const words = useReportWords();
  const frame = useRef<HTMLIFrameElement>(null);
  const [search, setSearch] = useSearchParams();
  const view: View = search.get("view") === "full" ? "full" : "brief";
  const shown = versions.find((each) => `${each.revision}` === search.get("version")) ?? newest;
  const { revision } = shown;
  function show(view: View, revision: number) {
    const version = revision === newest.revision ? {} : { version: `${revision}` };
    setSearch({ ...(view === "full" && { view }), ...version } as Record<string, string>, { replace: true });
  }
  const [dialog, setDialog] = useState<"share" | "changes">();
  const page = useReportPage(draft.id, revision, view);
  const isBusy = isLive(draft.status);
  const close = () => setDialog(undefined);
  return (
    <div className="mx-auto flex w-full max-w-5xl flex-1 flex-col gap-3">
      <h1 className="sr-only">{shown.title}</h1>
      <div className="flex flex-wrap items-center gap-2">
        <Segmented label={words.view} value={view} choices={words.views} onChange={(other) => show(other, revision)} />
        <div className="ml-auto flex flex-wrap items-center justify-end gap-1">
          <ToComments draftId={draft.id} />
          <DecisionButton draftId={draft.id} revision={revision} />
          <ExportMenu
            draftId={draft.id}
            version={shown}
            view={view}
            onPrint={() => frame.current?.contentWindow?.print()}
          />
          <Button look="primary" icon={Share2} onClick={() => setDialog("share")}>
            {words.share}
          </Button>
        </div>
      </div>
      {versions.length > 1 && (
        <div className="flex items-center gap-2 text-muted text-sm">
          <VersionSelect
            label={words.version}
            versions={versions}
            value={revision}
            onChange={(other) => show(view, other)}
          />
          <p title={shown.message ?? ""} className="min-w-0 flex-1 truncate">
            {shown.message}
          </p>
          <Button look="quiet" icon={GitCompareArrows} onClick={() => setDialog("changes")}>
            {words.compare}
          </Button>
        </div>
      )}
      {draft.jobId && draft.status !== "done" && <LaterTalk draft={draft} jobId={draft.jobId} />}
      <Unsent box="message" draftId={draft.id} />
      {draft.step3?.degraded === true && shown === newest && !isBusy && <Redraw draftId={draft.id} />}
      <ReportFrame
        ref={frame}
        page={page}
        grows={view === "brief"}
        className={clsx("card min-h-96 overflow-hidden", view === "full" && "h-[calc(100dvh-20rem)]")}
      />
      <Comments draftId={draft.id} isBusy={isBusy} />
      <FollowUp draft={draft} newest={newest} />
      {dialog === "share" && <ShareDialog draftId={draft.id} version={shown} onClose={close} />}
      {dialog === "changes" && (
        <ChangesDialog draftId={draft.id} versions={versions} shown={revision} onClose={close} />
      )}
    </div>
  );
}

/** A talk or a rewrite that has come after this report, and has none of its own. */
function LaterTalk({ draft, jobId }: { draft: Draft; jobId: string }) {
  const words = useReportWords();
  const { intent, table } = useWords();
  const job = useJob(jobId, draft.status).data;
  const { retry } = useJobActions(jobId);
  return (
    <Notice tone={draft.status === "error" ? "bad" : "plain"}>
      <p className="flex flex-wrap items-center gap-x-3">
        {isLive(draft.status) ? words.beingRevised : words.notRevised}
        {isLive(draft.status) && <Watched jobId={jobId} />}
        <Link href={draftPath(draft.id, 2)} className="text-accent underline">
          {intent.toTable}
        </Link>
      </p>
      {job?.error && <Fault code={job.errorCode} detail={job.error} />}
      {job?.revises && !isLive(draft.status) && (
        <div className="mt-1.5 space-y-1.5 text-ink">
          <p className="line-clamp-3">{words.dropped(job.revises.message)}</p>
          <Button icon={RotateCw} busy={retry.isPending} onClick={() => retry.mutate(null)}>
            {job.error ? table.retry : table.resume}
          </Button>
        </div>
      )}
    </Notice>
  );
}

function Watched({ jobId }: { jobId: string }) {
  const { status, phase } = useTalk(jobId);
  return status && <StatusLine status={status} phase={phase} />;
}

function Redraw({ draftId }: { draftId: string }) {
  const words = useReportWords();
  const revising = useRevising(draftId);
  return (
    <Notice tone="warn">
      <p className="mb-1.5">{words.degraded}</p>
      <Button
        icon={RotateCw}
        busy={revising.isPending}
        className="text-ink"
        onClick={() => revising.mutate({ talk: false })}
      >
        {words.redraw}
      </Button>
    </Notice>
  );
}
