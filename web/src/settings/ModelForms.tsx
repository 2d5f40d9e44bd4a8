import { useMutation } from "@tanstack/react-query";
import { useState } from "react";
import { api, ok } from "../api/client";
import { refresh, useModels, usePresets } from "../api/queries";
import { SHOWN_INLINE } from "../api/queryClient";
import type { components } from "../api/schema";
import type { Model, Preset } from "../api/types";
import { useWords } from "../i18n";
import { ModelSelect } from "../seats/ModelSelect";
import { Button } from "../ui/Button";
import { FormDialog } from "../ui/Dialog";
import { Chip, Field, TextField } from "../ui/fields";
import { ErrorNotice } from "../ui/Notice";
import { changed, type FormProps, hasAny, noting, unlessGone } from "./forms";

type Typed = { model?: string; name?: string; address?: string; think?: boolean | null; fallback?: string | null };

export interface ModelEdit {
  /** Left out for a new model. */
  shown?: Model;
  provider?: string;
  typed?: Typed;
  /** A new model that was sent, and got no answer. Its LiteLLM name tells it from someone else's. */
  unanswered?: { name: string; models: string[] };
}

type Props = FormProps<ModelEdit> & { onSaved: (name: string) => void };

// Else a password manager would fill in the sign-in token.
const KEY_FIELD = { type: "password", autoComplete: "new-password" };
// Not of the type `url`, which refuses an address with no scheme.
const ADDRESS_FIELD = { inputMode: "url", autoCapitalize: "none", spellCheck: false } as const;

export const ofModel = (name: string) => ({ params: { path: { name } } });

const amend = (name: string, body: Partial<components["schemas"]["ModelFields"]>) =>
  ok(api.PATCH("/api/models/{name}", { ...ofModel(name), body }));

/** The key is no part of it, and an address that may hold one stays in memory too. */
function useTyped({ form, update }: Props) {
  const [typed, setTyped] = useState(form.typed ?? {});
  function type(more: Typed) {
    const all = { ...typed, ...more };
    setTyped(all);
    update({ typed: { ...all, address: /[@?]/.test(all.address ?? "") ? undefined : all.address } });
  }
  return [typed, type] as const;
}

function useSaving(save: () => Promise<Model>, { onSaved, close }: Props) {
  return useMutation({
    mutationFn: save,
    async onSuccess({ name }) {
      await refresh("models", "agents");
      close();
      onSaved(name);
    },
    onError: () => void refresh("models"),
    meta: SHOWN_INLINE,
    gcTime: 0,
  });
}

export function NewModelForm(props: Props) {
  const presets = usePresets().data;
  return presets && <PresetForm presets={presets} {...props} />;
}

function PresetForm({ presets, ...props }: Props & { presets: Preset[] }) {
  const words = useWords().models;
  const labelOf = ({ id, label }: Preset) => words.providers[id] ?? label;
  const { form, update } = props;
  const { provider = "deepseek", unanswered } = form;
  const [typed, type] = useTyped(props);
  const known = useModels().data;
  const [{ key, keyFor }, setKey] = useState({ key: "", keyFor: provider });
  const preset = presets.find(({ id }) => id === provider) ?? (presets[0] as Preset);
  const { model = "", name = model } = typed;
  // An address that was typed stays in sight, and so in use, under any provider.
  const address = typed.address ?? preset.address ?? undefined;
  const listing = useMutation({
    mutationFn: () =>
      ok(
        api.POST("/api/model-lists", {
          body: { provider, apiBase: address?.trim() || null, apiKey: key.trim() || null },
        }),
      ),
    meta: SHOWN_INLINE,
    gcTime: 0,
  });
  function choose(chosen: string) {
    listing.reset();
    update({ provider: chosen });
    type({ model: typed.model || undefined, address: typed.address || undefined });
  }
  async function create() {
    const given = model.trim();
    const isWhole = !["compatible", "siliconflow"].includes(provider) && given.startsWith(`${preset.prefix}/`);
    const fields = {
      model: isWhole ? given : `${preset.prefix}/${given}`,
      apiBase: address?.trim() || null,
      apiKey: key.trim() || null,
    };
    const stored = unanswered && (await ok(api.GET("/api/models", { params: { query: { limit: 1000 } } })));
    const isOurs = (each: Model) => each.name === unanswered?.name && unanswered.models.includes(each.model);
    const earlier = stored?.some(isOurs) ? unanswered : undefined;
    const sending = { name: name.trim(), models: [...(earlier?.models ?? []), fields.model] };
    const note = (sent?: ModelEdit["unanswered"]) => update({ unanswered: sent ?? earlier });
    if (earlier?.name === sending.name) return noting(sending, note, () => amend(earlier.name, fields));
    if (earlier) await ok(api.DELETE("/api/models/{name}", ofModel(earlier.name))).catch(unlessGone);
    const send = () => ok(api.POST("/api/models", { body: { name, ...fields } }));
    return known?.some((each) => each.name === sending.name) ? send() : noting(sending, note, send);
  }
  const submission = useSaving(create, props);
  return (
    <FormDialog
      title={words.add}
      action={words.saveAndTest}
      submission={submission}
      unsaved={Boolean(key) || Object.values(typed).some(Boolean)}
      onClose={props.close}
    >
      <fieldset className="min-w-0">
        <legend className="mb-2 font-medium text-sm">{words.provider}</legend>
        <div className="flex flex-wrap gap-2">
          {presets.map((each) => (
            <Chip key={each.id} aria-pressed={each === preset} onClick={() => choose(each.id)}>
              {labelOf(each)}
            </Chip>
          ))}
        </div>
      </fieldset>
      {address !== undefined && (
        <TextField
          label={words.address}
          {...ADDRESS_FIELD}
          required={preset.address !== null}
          placeholder="https://…/v1"
          value={address}
          onChange={(address) => type({ address })}
        />
      )}
      <TextField
        label={words.key}
        {...KEY_FIELD}
        required={preset.needsKey}
        placeholder={preset.needsKey ? undefined : words.optional}
        hint={key && keyFor !== provider ? words.keyWouldGoTo(labelOf(preset)) : undefined}
        value={key}
        onChange={(key) => setKey({ key, keyFor: provider })}
      />
      <div className="grid gap-4 sm:grid-cols-2">
        <TextField
          label={words.model}
          hint={words.modelHint}
          required
          list="preset-models"
          value={model}
          onChange={(model) => type({ model })}
        />
        <TextField
          label={words.name}
          hint={words.nameHint}
          required
          maxLength={200}
          value={name}
          onChange={(name) => type({ name })}
        />
      </div>
      <div className="flex flex-wrap items-center gap-3">
        <Button busy={listing.isPending} disabled={preset.needsKey && !key.trim()} onClick={() => listing.mutate()}>
          {words.list}
        </Button>
        {listing.data && (
          <select
            aria-label={words.listed}
            className="field h-9 max-w-72 py-0"
            value={listing.data.includes(model) ? model : ""}
            onChange={(event) => type({ model: event.target.value })}
          >
            <option value="">{words.choose(listing.data.length)}</option>
            {listing.data.map((each) => (
              <option key={each}>{each}</option>
            ))}
          </select>
        )}
      </div>
      <ErrorNotice error={listing.error} />
      <datalist id="preset-models">
        {(listing.data ?? preset.models).map((each) => (
          <option key={each} value={each} />
        ))}
      </datalist>
    </FormDialog>
  );
}

export function EditModelForm({ model: stored, ...props }: Props & { model: Model }) {
  const { models: words, common } = useWords();
  const [typed, type] = useTyped(props);
  const [apiKey, setKey] = useState("");
  // Only what was changed is sent: the address is shown without its secrets, and the key not at all.
  const shown = { model: stored.model, apiBase: stored.apiBase, think: stored.think, fallback: stored.fallback };
  const {
    model = stored.model,
    address = stored.apiBase ?? "",
    think = stored.think,
    fallback = stored.fallback,
  } = typed;
  const body = {
    ...changed(shown, { model, apiBase: address.trim() || null, think, fallback }),
    ...(apiKey.trim() && { apiKey }),
  };
  const submission = useSaving(() => amend(stored.name, body), props);
  return (
    <FormDialog
      title={common.editOf(stored.name)}
      action={words.saveAndTest}
      submission={submission}
      unsaved={hasAny(body)}
      onClose={props.close}
    >
      <TextField
        label={words.model}
        hint={words.fullModelHint}
        required
        value={model}
        onChange={(model) => type({ model })}
      />
      <TextField
        label={words.address}
        {...ADDRESS_FIELD}
        placeholder={words.optional}
        value={address}
        onChange={(address) => type({ address })}
      />
      <TextField
        label={words.key}
        {...KEY_FIELD}
        hint={stored.hasKey ? words.keyKept : undefined}
        value={apiKey}
        onChange={setKey}
      />
      <div className="grid gap-4 sm:grid-cols-2">
        <Field label={words.think}>
          {(control) => (
            <select
              className="field"
              {...control}
              value={String(think)}
              onChange={(event) => type({ think: JSON.parse(event.target.value) })}
            >
              {(["null", "true", "false"] as const).map((each) => (
                <option key={each} value={each}>
                  {words.thinking[each]}
                </option>
              ))}
            </select>
          )}
        </Field>
        <Field label={words.fallback} hint={words.fallbackHint}>
          {(control) => (
            <ModelSelect
              {...control}
              value={fallback}
              unset={words.noFallback}
              except={stored.name}
              onChange={(fallback) => type({ fallback })}
            />
          )}
        </Field>
      </div>
    </FormDialog>
  );
}
