import { useQuery } from "@tanstack/react-query";
import clsx from "clsx";
import { ArrowRight, RotateCw } from "lucide-react";
import { useState } from "react";
import { Link } from "wouter";
import { api, ofJob, ok } from "../api/client";
import { useJobActions } from "../api/jobActions";
import { useModels } from "../api/queries";
import type { Job, Step3 } from "../api/types";
import { draftPath } from "../app/paths";
import { useWords } from "../i18n";
import { ReportFrame } from "../report/ReportFrame";
import { ModelSelect } from "../seats/ModelSelect";
import { Button, buttonClass } from "../ui/Button";
import { Fault } from "../ui/Notice";

/** After an error, or after a stop. */
export function BrokenOff({ job, error }: { job: Job; error?: string }) {
  const { table, intent } = useWords();
  const { retry } = useJobActions(job.id);
  const [model, setModel] = useState<string | null>(null);
  const hasChoice = useModels().data?.some(({ name }) => name !== job.model);
  return (
    <section
      className={clsx("space-y-3 rounded-2xl border p-4 sm:p-5", error ? "border-bad/30 bg-bad-soft" : "bg-well")}
    >
      <h2 className={clsx("font-semibold", error && "text-bad")}>{error ? table.failed : table.stopped}</h2>
      {error && (
        <div role="alert">
          <Fault code={job.errorCode} detail={error} />
        </div>
      )}
      <p className="text-muted text-sm">{table.kept}</p>
      <div className="flex flex-wrap gap-2">
        <Button look="primary" icon={RotateCw} busy={retry.isPending} onClick={() => retry.mutate(model)}>
          {error ? table.retry : table.resume}
        </Button>
        {hasChoice && (
          <ModelSelect
            aria-label={intent.model}
            value={model}
            unset={table.sameModel}
            onChange={setModel}
            className="field h-9 max-w-60 py-0"
          />
        )}
      </div>
    </section>
  );
}

export function Finished({ job, step3 }: { job: Job; step3: Step3 }) {
  const { table, stopReason } = useWords();
  const page = useQuery({
    queryKey: ["report", job.id],
    queryFn: () => ok(api.GET("/api/roundtable-jobs/{job_id}/report", { ...ofJob(job.id), parseAs: "text" })),
    staleTime: Number.POSITIVE_INFINITY,
  });
  return (
    <section className="card overflow-hidden">
      <div className="flex flex-wrap items-center gap-3 border-b p-4 sm:px-5">
        <div className="min-w-0 flex-1 basis-48">
          <p className="eyebrow">{job.stopReason && stopReason[job.stopReason]}</p>
          <h2 className="font-semibold text-lg leading-snug">{step3.title}</h2>
        </div>
        <Link href={draftPath(job.draftId, 3)} className={buttonClass("primary")}>
          {table.openReport}
          <ArrowRight size={16} />
        </Link>
      </div>
      <ReportFrame page={page} className="h-[calc(100dvh-21rem)] min-h-64" />
    </section>
  );
}
