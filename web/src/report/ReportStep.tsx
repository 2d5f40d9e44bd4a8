import { useQuery } from "@tanstack/react-query";
import { Link } from "wouter";
import { api, ofDraft, ok } from "../api/client";
import { type Draft, isLive } from "../api/types";
import { draftPath } from "../app/paths";
import { useWords } from "../i18n";
import { useReportWords } from "../i18n/report";
import { ConnectionNotice } from "../live/ConnectionNotice";
import { useTalk } from "../live/useTalk";
import { buttonClass, Spinner } from "../ui/Button";
import { Awaited, Centered } from "../ui/Notice";
import { Report } from "./Report";

export default function ReportStep({ draft }: { draft: Draft }) {
  const { report, intent } = useWords();
  const versions = useQuery({
    queryKey: ["versions", draft.id, draft.jobId, draft.status === "done"],
    queryFn: () => ok(api.GET("/api/roundtable-drafts/{draft_id}/reports", ofDraft(draft.id))),
  });
  const isClosing = draft.phase === "report_drawing" || (draft.phase === "consensus" && draft.status === "running");
  if (draft.jobId && isLive(draft.status) && isClosing) return <Drawing jobId={draft.jobId} />;
  if (!versions.data) return <Awaited query={versions} />;
  const [newest] = versions.data;
  if (newest) return <Report key={newest.revision} draft={draft} newest={newest} versions={versions.data} />;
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
  const words = useReportWords();
  const talk = useTalk(jobId);
  return (
    <Centered>
      <span className="text-accent">
        <Spinner size={28} />
      </span>
      <div role="status">
        <h1 className="font-semibold text-ink text-lg">{words.drawing}</h1>
        <p className="text-sm">{words.mayLeave}</p>
      </div>
      <ConnectionNotice talk={talk} />
    </Centered>
  );
}
