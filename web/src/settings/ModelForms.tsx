import { useMutation } from "@tanstack/react-query";
import { useState } from "react";
import { api, ok } from "../api/client";
import { refresh, useModels } from "../api/queries";
import { SHOWN_INLINE } from "../api/queryClient";
import type { Model } from "../api/types";
import { useWords } from "../i18n";
import { FormDialog } from "../ui/Dialog";
import { Chip, TextField } from "../ui/fields";
import { changed, type FormProps, hasAny, noting, unlessGone } from "./forms";
import { PRESETS, type Preset, type Provider } from "./presets";

type Typed = { model?: string; name?: string; address?: string };

export interface ModelEdit {
  /** Left out for a new model. */
  shown?: Model;
  provider?: Provider;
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

const amend = (name: string, body: { model?: string; apiBase?: string | null; apiKey?: string | null }) =>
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
  const words = useWords().models;
  const labels = {
    deepseek: "DeepSeek",
    qwen: words.qwen,
    openai: "OpenAI",
    anthropic: "Anthropic",
    ollama: "Ollama",
    compatible: words.compatible,
  };
  const { form, update } = props;
  const { provider = "deepseek", unanswered } = form;
  const [typed, type] = useTyped(props);
  const known = useModels().data;
  const [{ key, keyFor }, setKey] = useState({ key: "", keyFor: provider });
  const preset: Preset = PRESETS[provider];
  const { model = preset.models[0] ?? "", name = model } = typed;
  // An address that was typed stays in sight, and so in use, under any provider.
  const address = typed.address ?? preset.address;
  function choose(chosen: Provider) {
    update({ provider: chosen });
    type({ model: typed.model || undefined, address: typed.address || undefined });
  }
  async function create() {
    const given = model.trim();
    const isWhole = provider !== "compatible" && given.startsWith(`${preset.prefix}/`);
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
          {(Object.keys(PRESETS) as Provider[]).map((each) => (
            <Chip key={each} aria-pressed={each === provider} onClick={() => choose(each)}>
              {labels[each]}
            </Chip>
          ))}
        </div>
      </fieldset>
      {address !== undefined && (
        <TextField
          label={words.address}
          {...ADDRESS_FIELD}
          required={preset.address !== undefined}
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
        hint={key && keyFor !== provider ? words.keyWouldGoTo(labels[provider]) : undefined}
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
      <datalist id="preset-models">
        {preset.models.map((each) => (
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
  const shown = { model: stored.model, apiBase: stored.apiBase };
  const { model = stored.model, address = stored.apiBase ?? "" } = typed;
  const body = { ...changed(shown, { model, apiBase: address.trim() || null }), ...(apiKey.trim() && { apiKey }) };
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
    </FormDialog>
  );
}
