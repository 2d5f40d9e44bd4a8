import { useMutation } from "@tanstack/react-query";
import { ArrowLeft, Play } from "lucide-react";
import { useEffect, useRef } from "react";
import { useLocation } from "wouter";
import { api, ok } from "../api/client";
import { joinRunningJob } from "../api/jobActions";
import { refresh, useBench, useChains, useModels } from "../api/queries";
import { SHOWN_INLINE } from "../api/queryClient";
import type { Draft, Intake } from "../api/types";
import { draftPath } from "../app/paths";
import { useWords } from "../i18n";
import { mayTakeFocus } from "../lib/focus";
import { ModelSelect } from "../seats/ModelSelect";
import { SmallModelNotice } from "../seats/SmallModelNotice";
import { SpeakingOrder } from "../seats/SpeakingOrder";
import { Button } from "../ui/Button";
import { Chip, Field, isSendable, LengthWarning, Segmented, TextArea } from "../ui/fields";
import { ErrorNotice, Notice } from "../ui/Notice";
import { Attachments, useAttachedIds } from "./Attachments";
import { budgetOf } from "./plan";
import { SeatGrid } from "./SeatGrid";
import { Terms } from "./Terms";
import type { Planning } from "./usePlan";

/** The second half of Step 1: who sits at the table, in what order, and on which model. */
export function Seating({ planning, draft, intake }: { planning: Planning; draft?: Draft; intake?: Intake }) {
  const words = useWords().intent;
  const { plan, edit } = planning;
  const usual = useModels().data?.[0];
  const brief = plan.brief ?? plan.intent;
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
      <Field label={words.brief} hint={plan.brief === null ? undefined : words.restated}>
        {(control) => (
          <TextArea
            {...control}
            rows={2}
            value={brief}
            onChange={(text) => edit(plan.brief === null ? { intent: text } : { brief: text })}
            className="field max-h-[40vh] rounded-xl p-3.5"
          />
        )}
      </Field>
      <LengthWarning text={brief} />
      <Attachments planning={planning} />
      <Seats planning={planning} intake={intake} />
      <Terms planning={planning} />
      <SmallModelNotice model={plan.model} />
      <div className="sticky bottom-0 z-20 -mx-4 space-y-2 border-t bg-paper px-4 py-3">
        <ErrorNotice error={start.error} />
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
            disabled={!isSendable(brief) || planning.isUploading || budgetOf(plan) === undefined}
            onClick={() => start.mutate()}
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
  const onChange = (seats: string[]) => edit({ seats });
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

function useStart({ plan, saver }: Planning, draft: Draft | undefined) {
  const [, navigate] = useLocation();
  const bench = useBench();
  const stored = useChains().data?.find((chain) => `${chain.seats}` === `${plan.seats}`);
  // The grid cannot show a seat that has been deleted, so the user could not take it off.
  const shown = plan.seats.filter((id) => !bench.length || bench.some((agent) => agent.id === id));
  const seating =
    plan.mode === "chain"
      ? { chain: { id: stored?.id, title: stored?.title, seats: plan.seats } }
      : { selectedAgents: [...new Set(shown)], blindOpening: plan.blindOpening };
  const terms = { documentIds: useAttachedIds(plan), budget: budgetOf(plan), model: plan.model };
  return useMutation({
    async mutationFn() {
      const draftId = await saver.saveNow();
      const intent = plan.brief ?? plan.intent;
      const body = { ...seating, ...terms, intent, draftId, orchestrationMode: plan.mode, attended: true };
      // Every tab that shows this state of the draft has the same key, and so starts the same job.
      const header = { "idempotency-key": `${draftId}:${draft?.jobId ?? "first"}` };
      await ok(api.POST("/api/roundtable-jobs", { body, params: { header } })).catch(joinRunningJob);
      await refresh("draft");
      navigate(draftPath(draftId, 2));
      void refresh("drafts");
    },
    meta: SHOWN_INLINE,
  });
}
