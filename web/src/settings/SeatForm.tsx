import { useMutation } from "@tanstack/react-query";
import { api, ok } from "../api/client";
import { refresh, useAgents } from "../api/queries";
import { SHOWN_INLINE } from "../api/queryClient";
import type { Agent, AvatarType } from "../api/types";
import { useWords } from "../i18n";
import { Avatar } from "../seats/Avatar";
import { LOOKS } from "../seats/looks";
import { ModelSelect } from "../seats/ModelSelect";
import { FormDialog } from "../ui/Dialog";
import { Field, TextField } from "../ui/fields";
import { changed, type FormProps, hasAny, noting, unlessGone } from "./forms";

type Fields = Pick<Agent, "name" | "description" | "soul" | "avatarType" | "model">;

const BLANK: Fields = { name: "", description: "", soul: "", avatarType: "general", model: null };
const SEAT_TYPES = (Object.keys(LOOKS) as AvatarType[]).filter((type) => type !== "leader" && type !== "writer");

const idFrom = (name: string) => (name.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? []).join("-").slice(0, 64);

export const ofAgent = (id: string) => ({ params: { path: { agent_id: id } } });

export interface SeatEdit {
  /** As it was shown, and in which language. Left out for a new seat. */
  shown?: { agent: Agent; language: "en" | "zh" };
  typed?: Partial<Fields>;
  typedId?: string;
  /** A new seat that was sent, and got no answer. Its prompt tells it from someone else's of that id. */
  unanswered?: { id: string; souls: string[] };
}

async function amend(id: string, body: Partial<Fields>, language?: "en" | "zh") {
  const params = { path: { agent_id: id }, query: { language } };
  if (hasAny(body)) await ok(api.PATCH("/api/agents/{agent_id}", { params, body }));
}

export function SeatForm({ form: { shown, typed = {}, typedId, unanswered }, update, close }: FormProps<SeatEdit>) {
  const { seats, common, intent } = useWords();
  const agent = shown?.agent;
  const known = useAgents().data;
  const changes = changed<Fields>(agent ?? BLANK, typed);
  const fields = { ...(agent ?? BLANK), ...changes };
  const id = typedId ?? idFrom(fields.name);
  const change = (more: Partial<Fields>) => update({ typed: { ...typed, ...more } });
  async function create() {
    const stored =
      unanswered && (await ok(api.GET("/api/agents/{agent_id}", ofAgent(unanswered.id))).catch(unlessGone));
    const earlier = stored && unanswered.souls.includes(stored.soul) ? unanswered : undefined;
    const sending = { id, souls: [...(earlier?.souls ?? []), fields.soul.trim()] };
    const note = (sent?: SeatEdit["unanswered"]) => update({ unanswered: sent ?? earlier });
    if (earlier?.id === id) return noting(sending, note, () => amend(id, fields));
    if (earlier) await ok(api.DELETE("/api/agents/{agent_id}", ofAgent(earlier.id))).catch(unlessGone);
    const send = () => ok(api.POST("/api/agents", { body: { ...changes, id, soul: fields.soul } }));
    if (known?.some((each) => each.id === id.trim().toLowerCase())) await send();
    else await noting(sending, note, send);
  }
  const submission = useMutation({
    mutationFn: () => (shown ? amend(shown.agent.id, changes, shown.language) : create()),
    onSuccess: () => refresh("agents", "chains").then(close),
    onError: () => void refresh("agents"),
    meta: SHOWN_INLINE,
  });
  return (
    <FormDialog
      title={agent ? common.editOf(agent.name) : seats.add}
      submission={submission}
      unsaved={hasAny(changes) || Boolean(typedId)}
      onClose={close}
    >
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
        <TextField
          label={seats.id}
          hint={seats.idHint}
          required
          maxLength={64}
          value={id}
          onChange={(typedId) => update({ typedId })}
        />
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
