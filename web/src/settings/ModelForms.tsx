import { useMutation } from "@tanstack/react-query";
import { useState } from "react";
import { api, ok } from "../api/client";
import { refresh } from "../api/queries";
import { SHOWN_INLINE } from "../api/queryClient";
import type { Model } from "../api/types";
import { useWords } from "../i18n";
import { FormDialog } from "../ui/Dialog";
import { Chip, TextField } from "../ui/fields";
import { PRESETS, type Preset, type Provider } from "./presets";

interface Props {
  onSaved: (name: string) => void;
  onClose: () => void;
}

// Else a password manager would fill in the sign-in token.
const KEY_FIELD = { type: "password", autoComplete: "new-password" };

export const ofModel = (name: string) => ({ params: { path: { name } } });

function useSaving(save: () => Promise<Model>, { onSaved, onClose }: Props) {
  return useMutation({
    mutationFn: save,
    async onSuccess({ name }) {
      await refresh("models", "agents");
      onClose();
      onSaved(name);
    },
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
  const [provider, setProvider] = useState<Provider>("deepseek");
  const [typed, setTyped] = useState<{ model?: string; name?: string; address?: string; key?: string }>({});
  const preset: Preset = PRESETS[provider];
  const { model = preset.models[0] ?? "", name = model, address = preset.address, key = "" } = typed;
  const submission = useSaving(() => {
    const body = {
      name,
      model: `${preset.prefix}/${model.trim()}`,
      apiBase: address?.trim() || null,
      apiKey: key.trim() || null,
    };
    return ok(api.POST("/api/models", { body }));
  }, props);
  function choose(chosen: Provider) {
    setProvider(chosen);
    setTyped({}); // A key typed for one provider must not go to another.
  }
  return (
    <FormDialog title={words.add} action={words.saveAndTest} submission={submission} onClose={props.onClose}>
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
          type="url"
          required
          placeholder="https://…/v1"
          value={address}
          onChange={(address) => setTyped({ ...typed, address })}
        />
      )}
      <TextField
        label={words.key}
        {...KEY_FIELD}
        required={preset.needsKey}
        placeholder={preset.needsKey ? undefined : words.optional}
        value={key}
        onChange={(key) => setTyped({ ...typed, key })}
      />
      <div className="grid gap-4 sm:grid-cols-2">
        <TextField
          label={words.model}
          hint={words.modelHint}
          required
          list="preset-models"
          value={model}
          onChange={(model) => setTyped({ ...typed, model })}
        />
        <TextField
          label={words.name}
          hint={words.nameHint}
          required
          maxLength={200}
          value={name}
          onChange={(name) => setTyped({ ...typed, name })}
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
  // Only what was touched is sent: the address is shown without its secrets, and the key not at all.
  const [body, setBody] = useState<{ model?: string; apiBase?: string | null; apiKey?: string }>({});
  const submission = useSaving(() => ok(api.PATCH("/api/models/{name}", { ...ofModel(stored.name), body })), props);
  const { model = stored.model, apiBase = stored.apiBase, apiKey = "" } = body;
  return (
    <FormDialog
      title={common.editOf(stored.name)}
      action={words.saveAndTest}
      submission={submission}
      onClose={props.onClose}
    >
      <TextField
        label={words.model}
        hint={words.fullModelHint}
        required
        value={model}
        onChange={(model) => setBody({ ...body, model })}
      />
      <TextField
        label={words.address}
        type="url"
        placeholder={words.optional}
        value={apiBase ?? ""}
        onChange={(text) => setBody({ ...body, apiBase: text || null })}
      />
      <TextField
        label={words.key}
        {...KEY_FIELD}
        hint={stored.hasKey ? words.keyKept : undefined}
        value={apiKey}
        onChange={(text) => setBody({ ...body, apiKey: text || undefined })}
      />
    </FormDialog>
  );
}
