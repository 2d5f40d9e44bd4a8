import { useMutation } from "@tanstack/react-query";
import { useState } from "react";
import { useLocation } from "wouter";
import { api, ofJob, ok } from "../api/client";
import { once } from "../api/once";
import { refresh, useBench } from "../api/queries";
import { SHOWN_INLINE } from "../api/queryClient";
import type { Bubble, Job } from "../api/types";
import { draftPath } from "../app/paths";
import { useWords } from "../i18n";
import { TrayButton, TrayFiles, useTray } from "../knowledge/Tray";
import { useKeptText } from "../lib/store";
import { ModelSelect } from "../seats/ModelSelect";
import { FormDialog } from "../ui/Dialog";
import { Chip, Field, LengthWarning, TextArea, Tick } from "../ui/fields";

export interface Forking {
  after: Bubble;
  /** The name of a kept text that becomes the supposition. */
  box?: string;
}

export function ForkDialog({ job, after, box, onClose }: Forking & { job: Job; onClose: () => void }) {
  const { fork, intent, knowledge, table } = useWords();
  const [, navigate] = useLocation();
  const seated = job.dispatchChain.map(({ agentId }) => agentId);
  const { text: message, setText: setMessage } = useKeptText(box ?? `whatIf.${job.id}.${after.turn}`);
  const tray = useTray(`whatIf.${job.id}.${after.turn}`);
  const [seats, setSeats] = useState(seated);
  const [model, setModel] = useState<string | null>(null);
  const [keepsBudget, setKeepsBudget] = useState(true);
  const names = new Map([
    ...job.dispatchChain.map(({ agentId, name }) => [agentId, name] as const),
    ...useBench().flatMap(({ id, name }) => (seated.includes(id) ? [] : [[id, name] as const])),
  ]);
  const submission = useMutation({
    async mutationFn() {
      const selectedAgents = `${seats}` === `${seated}` ? null : seats;
      const body = {
        afterTurn: after.turn,
        message: message.trim() || null,
        selectedAgents,
        model,
        budget: keepsBudget ? null : {},
        documentIds: tray.ids,
        attended: true,
      };
      const made = await once(`fork.${job.id}`, JSON.stringify(body), (key) =>
        ok(
          api.POST("/api/roundtable-jobs/{job_id}/fork", {
            params: { ...ofJob(job.id).params, header: { "idempotency-key": key } },
            body,
          }),
        ),
      );
      setMessage("");
      tray.remove(tray.ids);
      navigate(draftPath(made.draftId, 2));
      void refresh("drafts");
    },
    meta: SHOWN_INLINE,
  });
  const toggle = (id: string) => setSeats(seats.includes(id) ? seats.filter((each) => each !== id) : [...seats, id]);
  return (
    <FormDialog
      title={fork.title}
      subtitle={fork.lead(after.turn, after.role === "user" ? table.you : after.name)}
      action={fork.start}
      incomplete={!seats.length || tray.isReading}
      {...{ submission, onClose }}
    >
      <Field label={fork.message}>
        {(control) => (
          <TextArea
            {...control}
            rows={3}
            placeholder={fork.placeholder}
            value={message}
            onChange={setMessage}
            className="field max-h-60"
          />
        )}
      </Field>
      <LengthWarning text={message} />
      <div className="flex items-center gap-1 text-muted text-sm">
        <TrayButton tray={tray} />
        {knowledge.attach}
      </div>
      <TrayFiles tray={tray} />
      <fieldset className="min-w-0">
        <legend className="mb-1.5 font-medium text-sm">{intent.seats}</legend>
        <div className="flex flex-wrap gap-2">
          {[...names].map(([id, name]) => (
            <Chip key={id} aria-pressed={seats.includes(id)} onClick={() => toggle(id)}>
              {name}
            </Chip>
          ))}
        </div>
      </fieldset>
      <Field label={intent.model}>
        {(control) => <ModelSelect {...control} value={model} unset={table.sameModel} onChange={setModel} />}
      </Field>
      {job.budget && <Tick label={fork.keepBudget} checked={keepsBudget} onChange={setKeepsBudget} />}
    </FormDialog>
  );
}
