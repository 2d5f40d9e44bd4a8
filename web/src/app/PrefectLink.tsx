import { ExternalLink } from "lucide-react";
import { useJob, useSession } from "../api/queries";
import { useWords } from "../i18n";
import { buttonClass } from "../ui/Button";

export function PrefectLink({ jobId }: { jobId: string }) {
  const { report } = useWords();
  const prefect = useSession().data?.prefectUiUrl;
  const flowRunId = useJob(jobId).data?.flowRunId;
  if (!prefect || !flowRunId) return null;
  return (
    <a href={`${prefect}/runs/flow-run/${flowRunId}`} target="_blank" rel="noreferrer" className={buttonClass("quiet")}>
      <ExternalLink size={16} />
      {report.prefect}
    </a>
  );
}
