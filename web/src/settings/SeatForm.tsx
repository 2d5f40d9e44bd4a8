import { useMutation } from "@tanstack/react-query";
import { useState } from "react";
import { api, ok } from "../api/client";
import { refresh } from "../api/queries";
import { SHOWN_INLINE } from "../api/queryClient";
import type { Agent, AvatarType } from "../api/types";
import { useWords } from "../i18n";
import { Avatar } from "../seats/Avatar";
import { LOOKS } from "../seats/looks";
import { ModelSelect } from "../seats/ModelSelect";
import { FormDialog } from "../ui/Dialog";
import { Field, TextField } from "../ui/fields";

type Fields = Pick<Agent, "name" | "description" | "soul" | "avatarType" | "model">;

const BLANK: Fields = { name: "", description: "", soul: "", avatarType: "general", model: null };
const SEAT_TYPES = (Object.keys(LOOKS) as AvatarType[]).filter((type) => type !== "leader" && type !== "writer");

const idFrom = (name: string) => (name.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? []).join("-").slice(0, 64);

export function SeatForm({ agent, onClose }: { agent?: Agent; onClose: () => void }) {
  const { seats, common, intent } = useWords();
  // Only what was touched is sent, so that a built-in seat keeps its names in both languages.
  const [changes, setChanges] = useState<Partial<Fields>>({});
  const [typedId, setTypedId] = useState<string>();
  const fields = { ...(agent ?? BLANK), ...changes };
  const id = typedId ?? idFrom(fields.name);
  const change = (more: Partial<Fields>) => setChanges({ ...changes, ...more });
  const submission = useMutation({
    async mutationFn() {
      if (!agent) await ok(api.POST("/api/agents", { body: { ...changes, id, soul: fields.soul } }));
      else if (Object.keys(changes).length) {
        await ok(api.PATCH("/api/agents/{agent_id}", { params: { path: { agent_id: agent.id } }, body: changes }));
      }
      await refresh("agents");
    },
    onSuccess: onClose,
    meta: SHOWN_INLINE,
  });
  return (
    <FormDialog title={agent ? common.editOf(agent.name) : seats.add} submission={submission} onClose={onClose}>
      <div className="grid gap-4 sm:grid-cols-2">
        <TextField
          label={seats.name}
          required
          maxLength={100}
          value={fields.name}
          onChange={(name) => change({ name })}
        />
        <Field label={intent.model}>
          {(control) => (
            <ModelSelect
              {...control}
              value={fields.model}
              unset={seats.jobsModel}
              onChange={(model) => change({ model })}
            />
          )}
        </Field>
      </div>
      {!agent && (
        <TextField label={seats.id} hint={seats.idHint} required maxLength={64} value={id} onChange={setTypedId} />
      )}
      <TextField
        label={seats.description}
        hint={seats.descriptionHint}
        maxLength={1000}
        value={fields.description}
        onChange={(description) => change({ description })}
      />
      <Field label={seats.soul} hint={seats.soulHint}>
        {(control) => (
          <textarea
            {...control}
            required
            rows={8}
            value={fields.soul}
            onChange={(event) => change({ soul: event.target.value })}
            className="field block"
          />
        )}
      </Field>
      {(!agent || agent.kind === "seat") && (
        <fieldset className="min-w-0">
          <legend className="mb-2 font-medium text-sm">{seats.icon}</legend>
          <div className="flex flex-wrap gap-2.5">
            {SEAT_TYPES.map((avatarType) => (
              <label
                key={avatarType}
                title={seats.icons[avatarType]}
                className="relative grid place-items-center rounded-full outline-accent outline-offset-4 has-focus-visible:outline-2"
              >
                <input
                  type="radio"
                  name="icon"
                  aria-label={seats.icons[avatarType]}
                  checked={fields.avatarType === avatarType}
                  onChange={() => change({ avatarType })}
                  className="absolute inset-0 size-full cursor-pointer opacity-0"
                />
                <Avatar {...LOOKS[avatarType]} lit={fields.avatarType === avatarType} />
              </label>
            ))}
          </div>
        </fieldset>
      )}
    </FormDialog>
  );
}
