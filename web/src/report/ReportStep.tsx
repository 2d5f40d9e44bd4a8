import { Download, FileText, Printer } from "lucide-react";
import { useRef } from "react";
import { Link } from "wouter";
import { type Draft, isLive } from "../api/types";
import { PrefectLink } from "../app/PrefectLink";
import { draftPath } from "../app/paths";
import { useWords } from "../i18n";
import { ConnectionNotice } from "../live/ConnectionNotice";
import { useTalk } from "../live/useTalk";
import { Unsent } from "../table/Unsent";
import { Button, buttonClass, Spinner } from "../ui/Button";
import { Centered, Notice } from "../ui/Notice";
import { ReportFrame, useReportPage } from "./ReportFrame";

export function ReportStep({ draft }: { draft: Draft }) {
  const { report, intent } = useWords();
  const isClosing = draft.phase === "report_drawing" || (draft.phase === "consensus" && draft.status === "running");
  if (draft.jobId && isLive(draft.status) && isClosing) return <Drawing jobId={draft.jobId} />;
  if (draft.step3) return <Report draft={draft} step3={draft.step3} />;
  return (
    <Centered>
      <h1>{report.none}</h1>
      <Link href={draftPath(draft.id, 2)} className={buttonClass("primary")}>
        {intent.toTable}
      </Link>
    </Centered>
  );
}

/** Watching the job is what has the draft read again when it ends. */
function Drawing({ jobId }: { jobId: string }) {
  const { report } = useWords();
  const talk = useTalk(jobId);
  return (
    <Centered>
      <span className="text-accent">
        <Spinner size={28} />
      </span>
      <div role="status">
        <h1 className="font-semibold text-ink text-lg">{report.drawing}</h1>
        <p className="text-sm">{report.mayLeave}</p>
      </div>
      <ConnectionNotice talk={talk} />
    </Centered>
  );
}

function Report({ draft, step3 }: { draft: Draft; step3: NonNullable<Draft["step3"]> }) {
  const { report } = useWords();
  const frame = useRef<HTMLIFrameElement>(null);
  const page = useReportPage(draft.id, `${draft.jobId} ${draft.status}`);
  const address = `/api/roundtable-drafts/${encodeURIComponent(draft.id)}/report`;
  const name = String(step3.fileName ?? "plan-overview.html");
  return (
    <div className="flex flex-1 flex-col gap-3 pb-4 sm:pb-6">
      <div className="flex flex-wrap items-center justify-end gap-2">
        <h1 className="mr-auto flex items-center gap-2 font-medium max-sm:sr-only">
          <FileText size={17} className="text-muted" />
          {name}
        </h1>
        <div className="max-sm:order-last">{draft.jobId && <PrefectLink jobId={draft.jobId} />}</div>
        <Button icon={Printer} disabled={!page.data} onClick={() => frame.current?.contentWindow?.print()}>
          {report.print}
        </Button>
        {Object.entries({ docx: "Word", md: report.markdown, json: "JSON" }).map(([format, label]) => (
          <a
            key={format}
            href={`${address}?format=${format}`}
            download={name.replace(/\.html$/, `.${format}`)}
            className={buttonClass()}
          >
            <Download size={16} />
            {label}
          </a>
        ))}
        <a href={address} download={name} className={buttonClass("primary")}>
          <Download size={16} />
          {report.download}
        </a>
      </div>
      {draft.status && draft.status !== "done" && <Notice>{report.earlier}</Notice>}
      <Unsent box="message" draftId={draft.id} />
      {step3.degraded === true && <Notice tone="warn">{report.degraded}</Notice>}
      <ReportFrame ref={frame} page={page} className="card min-h-96 flex-1 overflow-hidden" />
    </div>
  );
}
