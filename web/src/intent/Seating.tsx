import { useMutation } from "@tanstack/react-query";
import { ArrowLeft, Play } from "lucide-react";
import { useEffect, useRef } from "react";
import { useLocation } from "wouter";
import { api, ok } from "../api/client";
import { joinRunningJob } from "../api/jobActions";
import { insisting } from "../api/once";
import { refresh, useBench, useChains, useModels } from "../api/queries";
import { queryClient, SHOWN_INLINE } from "../api/queryClient";
import type { Draft, Intake } from "../api/types";
import { draftPath } from "../app/paths";
import { suppositionsOf } from "../fork/original";
import { useWords } from "../i18n";
import { mayTakeFocus } from "../lib/focus";
import { ModelSelect } from "../seats/ModelSelect";
import { SmallModelNotice } from "../seats/SmallModelNotice";
import { SpeakingOrder } from "../seats/SpeakingOrder";
import { Button } from "../ui/Button";
import { Chip, isSendable, Segmented } from "../ui/fields";
import { ErrorNotice, Notice } from "../ui/Notice";
import { Attachments, attachedQuery, useAttached } from "./Attachments";
import { Brief } from "./Brief";
import { Outlook } from "./Outlook";
import { budgetOf } from "./plan";
import { SeatGrid } from "./SeatGrid";
import { Terms } from "./Terms";
import type { Planning } from "./usePlan";

/** The second half of Step 1: who sits at the table, in what order, and on which model. */
export function Seating({ planning, draft }: { planning: Planning; draft?: Draft }) {
  const words = useWords().intent;
  const { plan, edit } = planning;
  const usual = useModels().data?.[0];
  const brief = plan.brief ?? plan.intent;
  const isUploading = planning.editor.uploads.waiting.use().length > 0; // A talk that began now would lack the file.
  const supposed = draft?.forkedFrom ? suppositionsOf(draft.forkedFrom) : [];
  const start = useStart(planning, draft);
  const heading = useRef<HTMLHeadingElement>(null);
  useEffect(() => {
    scrollTo(0, 0);
    if (mayTakeFocus()) heading.current?.focus({ preventScroll: true });
  }, []);
  return (
    <div className="animate-rise space-y-6">
      <div className="flex items-center justify-between gap-2">
        <h1 ref={heading} tabIndex={-1} className="font-semibold text-2xl tracking-tight outline-none">
          {words.tableTitle}
        </h1>
        <Button look="quiet" icon={ArrowLeft} className="-mr-3" onClick={() => edit({ seating: false })}>
          {words.back}
        </Button>
      </div>
      <Brief planning={planning} />
      {supposed.length > 0 && (
        <Notice>
          {words.supposition}
          <p className="mt-1 max-h-48 overflow-y-auto whitespace-pre-wrap text-ink">{supposed.join("\n\n")}</p>
        </Notice>
      )}
      <Attachments planning={planning} />
      <Seats planning={planning} intake={planning.rounds.at(-1)} />
      <Terms planning={planning} />
      <Outlook order={start.order} />
      <SmallModelNotice model={plan.model} />
      <div className="sticky bottom-0 z-20 -mx-4 space-y-2 border-t bg-paper px-4 py-3">
        <ErrorNotice error={start.error} />
        {planning.hasClashes ? (
          <Notice tone="warn">{words.chooseFirst}</Notice>
        ) : start.heldBack ? (
          <Notice tone="warn">{words.heldBack[start.heldBack]}</Notice>
        ) : (
          planning.hasNews && <Notice>{words.caughtUp}</Notice>
        )}
        {draft?.jobId && <p className="text-[13px] text-muted">{words.replaces}</p>}
        <div className="flex items-center justify-between gap-3">
          <div className="flex min-w-0 items-center gap-2 text-muted text-sm">
            <label htmlFor="model" className="flex-none max-sm:sr-only">
              {words.model}
            </label>
            <ModelSelect
              id="model"
              value={plan.model}
              unset={words.defaultModel(usual?.name ?? "")}
              except={usual?.name}
              onChange={(model) => edit({ model })}
              className="field h-9 max-w-72 truncate py-0 text-ink"
            />
          </div>
          <Button
            look="primary"
            icon={Play}
            busy={start.isPending}
            disabled={!isSendable(brief) || isUploading || planning.hasClashes || budgetOf(plan) === undefined}
            onClick={start.go}
          >
            {draft?.jobId ? words.startAgain : words.start}
          </Button>
        </div>
      </div>
    </div>
  );
}

function Seats({ planning: { plan, edit }, intake }: { planning: Planning; intake?: Intake }) {
  const words = useWords().intent;
  const chains = useChains().data ?? [];
  const onChange = (seats: string[]) => edit({ seats, seatsChosen: true });
  return (
    <section className="space-y-3">
      <div className="flex flex-wrap items-end justify-between gap-x-4 gap-y-2">
        <div className="min-w-0 flex-1 basis-64">
          <h2 className="font-medium text-sm">{words.seats}</h2>
          <p className="text-[13px] text-muted">{plan.seats.length ? words.modeHints[plan.mode] : words.noSeats}</p>
        </div>
        <Segmented label={words.mode} value={plan.mode} choices={words.modes} onChange={(mode) => edit({ mode })} />
      </div>
      {intake?.fallback && <Notice tone="warn">{words.fallback}</Notice>}
      {plan.mode === "recommend" ? (
        <SeatGrid
          seats={plan.seats}
          recommended={intake && !intake.fallback ? intake.recommendedAgents : []}
          onChange={onChange}
        />
      ) : (
        <>
          <fieldset className="min-w-0 pb-1">
            <legend className="eyebrow mb-2">{words.chains}</legend>
            <div className="flex flex-wrap gap-2">
              {chains.map(({ id, title, description, seats }) => (
                <Chip
                  key={id}
                  title={description}
                  aria-pressed={`${seats}` === `${plan.seats}`}
                  onClick={() => onChange(seats)}
                >
                  {title}
                </Chip>
              ))}
            </div>
          </fieldset>
          <SpeakingOrder seats={plan.seats} onChange={onChange} />
        </>
      )}
    </section>
  );
}

/** It starts only what this page has shown: if the draft turns out to have changed, the user sees that first. */
function useStart({ plan, editor }: Planning, draft: Draft | undefined) {
  const [, navigate] = useLocation();
  const bench = useBench();
  const { deleted } = useAttached(plan.documentIds);
  const stored = useChains().data?.find((chain) => `${chain.seats}` === `${plan.seats}`);
  // The grid cannot show a seat that has been deleted, so the user could not take it off.
  const shown = plan.seats.filter((id) => !bench.length || bench.some((agent) => agent.id === id));
  const seating =
    plan.mode === "chain"
      ? { chain: { id: stored?.id, title: stored?.title, seats: plan.seats } }
      : { selectedAgents: [...new Set(shown)], blindOpening: plan.blindOpening };
  const documentIds = plan.documentIds.filter((id) => !deleted.includes(id));
  const terms = { documentIds, budget: budgetOf(plan), model: plan.model, orchestrationMode: plan.mode };
  const order = { ...seating, ...terms, intent: plan.brief ?? plan.intent, attended: true };
  const mutation = useMutation({
    async mutationFn(seen: { order: typeof order; jobId: string | null; news: number; documentIds: string[] }) {
      const attached = await queryClient.fetchQuery(attachedQuery(seen.documentIds));
      const { id: draftId, jobId } = await editor.catchUp();
      if (editor.hasClashes || editor.news.get() !== seen.news) return "changed" as const;
      if (attached.deleted.some((id) => seen.order.documentIds.includes(id))) return "documentDeleted" as const;
      if (!jobId || jobId === seen.jobId) {
        // Every tab that shows this state of the draft has the same key, and so starts the same job.
        const params = { header: { "idempotency-key": `${draftId}:${jobId ?? "first"}` } };
        const body = { ...seen.order, draftId };
        await insisting(() => ok(api.POST("/api/roundtable-jobs", { body, params }))).catch(joinRunningJob);
      }
      await refresh("draft");
      navigate(draftPath(draftId, 2));
      void refresh("drafts");
      return null;
    },
    meta: SHOWN_INLINE,
  });
  const go = () =>
    mutation.mutate({ order, jobId: draft?.jobId ?? null, news: editor.news.get(), documentIds: plan.documentIds });
  return { go, order, isPending: mutation.isPending, error: mutation.error, heldBack: mutation.data };
}
