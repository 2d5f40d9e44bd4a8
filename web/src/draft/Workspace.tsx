import clsx from "clsx";
import { lazy, Suspense, useEffect, useRef, useState } from "react";
import { Redirect, useLocation, useSearchParams } from "wouter";
import { hasCode } from "../api/client";
import { useDraft, useRecentDrafts, useWorksheet } from "../api/queries";
import { NotFound } from "../app/NotFound";
import { draftPath, type Step } from "../app/paths";
import { usePageTitle } from "../app/title";
import { Comparison } from "../fork/Comparison";
import { ForkNotice } from "../fork/ForkNotice";
import { IntentStep } from "../intent/IntentStep";
import { Unsaved } from "../intent/Unsaved";
import { TableStep } from "../table/TableStep";
import { Awaited } from "../ui/Notice";
import { Stepper, stepReached } from "./Stepper";

const ReportStep = lazy(() => import("../report/ReportStep"));
const WorksheetPanel = lazy(() => import("../worksheet/WorksheetPanel"));

interface Props {
  draftId?: string;
  step?: string;
}

/** Each draft gets a fresh page. A new one keeps its page as it gains an address, or typing would be cut off. */
export function Workspace({ draftId, step }: Props) {
  const [, navigate] = useLocation();
  const justMade = useRef<string>(undefined);
  const [page, setPage] = useState({ draftId, key: 0 });
  if (page.draftId !== draftId) {
    setPage({ draftId, key: draftId && draftId === justMade.current ? page.key : page.key + 1 });
  }
  useEffect(() => {
    if (draftId) justMade.current = undefined;
  }, [draftId]);
  function adopt(id: string) {
    justMade.current = id;
    navigate(draftPath(id, 1), { replace: true });
  }
  return <DraftPage key={page.key} draftId={draftId} step={step} onMade={adopt} />;
}

function DraftPage({ draftId, step: written, onMade }: Props & { onMade: (id: string) => void }) {
  const query = useDraft(draftId);
  const draft = query.data;
  const step = draftId ? ([1, 2, 3] as Step[]).find((each) => `${each}` === written) : 1;
  // The worksheet is the newest one, and would contradict an earlier version of the report.
  const isEarlier = useSearchParams()[0].has("version");
  const worksheet = useWorksheet(step === 2 || (step === 3 && !isEarlier) ? draft : undefined);
  usePageTitle(draft?.title ?? "");
  useCatchingUp(draftId, query.refetch);
  useEffect(() => {
    if (step) scrollTo(0, 0);
  }, [step]);

  if (draftId && hasCode(query.error, "not_found")) {
    return (
      <>
        <NotFound />
        <Unsaved draftId={draftId} />
      </>
    );
  }
  if (draftId && !draft) return <Awaited query={query} />;
  if (written === "compare" && draft?.forkedFrom) {
    return (
      <div className="mx-auto w-full max-w-6xl px-4 pt-6 sm:px-6 sm:pt-10">
        <Comparison draft={draft} origin={draft.forkedFrom} />
      </div>
    );
  }
  if (!step) return draft && <Redirect to={draftPath(draft.id, stepReached(draft))} replace />;
  return (
    <div className={clsx("mx-auto flex w-full flex-1 flex-col px-4 sm:px-6", worksheet ? "max-w-352" : "max-w-6xl")}>
      <Stepper draft={draft} step={step} />
      {step > 1 && draft && <ForkNotice draft={draft} />}
      {step === 1 && <IntentStep draft={draft} onMade={onMade} />}
      {step > 1 && draft && (
        <div
          className={clsx(
            "flex flex-1 flex-col gap-x-8",
            worksheet && "grid-cols-[minmax(0,1fr)_27rem] max-lg:[--bars:6.25rem] lg:grid",
            step === 3 && "[--above:9.5rem]",
          )}
        >
          <div className="@container flex flex-1 flex-col">
            <Suspense fallback={<Awaited />}>
              {step === 2 ? <TableStep draft={draft} /> : <ReportStep draft={draft} />}
            </Suspense>
          </div>
          <Suspense>{worksheet && <WorksheetPanel draft={draft} stored={worksheet} />}</Suspense>
        </div>
      )}
    </div>
  );
}

/** The history list is polled, and so is the first to know when a draft's job has changed. */
function useCatchingUp(draftId: string | undefined, refetch: () => unknown) {
  const { jobId, status } = useRecentDrafts().data?.find((draft) => draft.id === draftId) ?? {};
  useEffect(() => {
    if (jobId && status) refetch();
  }, [jobId, status, refetch]);
}
