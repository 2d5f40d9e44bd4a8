import { useMutation } from "@tanstack/react-query";
import { ArrowRight, Pencil, Trash2 } from "lucide-react";
import { useEffect, useState } from "react";
import { Link } from "wouter";
import { api, ok } from "../api/client";
import { refresh, useModels, usePresets, useSession } from "../api/queries";
import { SHOWN_INLINE } from "../api/queryClient";
import type { Model, ModelTest } from "../api/types";
import { translate, useWords } from "../i18n";
import { Button, buttonClass, IconButton } from "../ui/Button";
import { ConfirmDelete } from "../ui/ConfirmDelete";
import { Badge, ErrorNotice, Fault, Notice } from "../ui/Notice";
import { needsFirstModel, wayOn, welcome } from "./firstVisit";
import { unlessGone, useKeptForm } from "./forms";
import { Listing, Row } from "./Listing";
import { EditModelForm, type ModelEdit, NewModelForm, ofModel } from "./ModelForms";

type Test = ReturnType<typeof useTest>;

function useTest() {
  return useMutation({
    mutationFn: (name: string) => ok(api.POST("/api/model-tests", { body: { name } })),
    onSettled: () => void refresh("models"),
    meta: SHOWN_INLINE,
  });
}

export function Models() {
  const { models: words, common, settings } = useWords();
  const models = useModels();
  usePresets(); // So that the form opens at once.
  const isAdmin = useSession().data?.admin;
  const { form, open, ...editing } = useKeptForm<ModelEdit>("model");
  const [doomed, setDoomed] = useState<Model>();
  const test = useTest();
  const makeDefault = useMutation({
    mutationFn: (name: string) => ok(api.PATCH("/api/models/{name}", { ...ofModel(name), body: { default: true } })),
    onSuccess: () => refresh("models"),
  });
  async function remove({ name }: Model) {
    await ok(api.DELETE("/api/models/{name}", ofModel(name))).catch(unlessGone);
    await refresh("models", "agents");
  }
  const props = form && { form, ...editing, onSaved: (name: string) => test.mutate(name) };
  const canChooseDefault = models.data?.[0]?.editable;
  return (
    <>
      {isAdmin && needsFirstModel(models.data) ? (
        <Welcome onAdd={() => open({})} />
      ) : (
        <Listing lead={words.lead} add={words.add} onAdd={isAdmin ? () => open({}) : undefined} query={models}>
          {models.data?.map((model) => (
            <Row
              key={model.name}
              title={model.name}
              badges={
                <>
                  {model.default && <Badge tone="good">{words.default}</Badge>}
                  {!model.editable && <Badge>{model.local ? words.local : words.fromEnvironment}</Badge>}
                </>
              }
              detail={[model.model, model.apiBase].filter(Boolean).join(" · ")}
              actions={
                isAdmin && (
                  <>
                    {!model.default && canChooseDefault && (
                      <Button look="quiet" onClick={() => makeDefault.mutate(model.name)}>
                        {words.makeDefault}
                      </Button>
                    )}
                    <Button
                      look="quiet"
                      busy={test.isPending && test.variables === model.name}
                      onClick={() => test.mutate(model.name)}
                    >
                      {words.test}
                    </Button>
                    {model.editable && (
                      <IconButton icon={Trash2} label={common.deleteOf(model.name)} onClick={() => setDoomed(model)} />
                    )}
                    {model.editable && (
                      <IconButton
                        icon={Pencil}
                        label={common.editOf(model.name)}
                        onClick={() => open({ shown: model })}
                      />
                    )}
                  </>
                )
              }
            >
              {model.problem && <Notice tone="bad">{translate(model.problem)}</Notice>}
              {test.variables === model.name && <Verdict test={test} />}
              {model.lastRefusal && (
                <p className="text-[13px] text-muted">
                  {words.refusal(new Date(model.lastRefusal.at).toLocaleString(), model.lastRefusal.reason)}
                </p>
              )}
            </Row>
          ))}
        </Listing>
      )}
      {props && (form.shown ? <EditModelForm model={form.shown} {...props} /> : <NewModelForm {...props} />)}
      {doomed && (
        <ConfirmDelete
          title={settings.confirmDelete(doomed.name)}
          remove={() => remove(doomed)}
          onClose={() => setDoomed(undefined)}
        >
          {words.deleteBody}
        </ConfirmDelete>
      )}
    </>
  );
}

function Verdict({ test: { data, error } }: { test: Test }) {
  const { models: words, ask } = useWords();
  if (error) return <ErrorNotice error={error} />;
  if (!data) return <Notice>{words.testing}</Notice>;
  return data.error ? (
    <Notice tone="bad">
      <Fault code={data.code} detail={data.error} />
    </Notice>
  ) : (
    <Notice tone={data.checks.some(({ name, ok }) => !ok && name !== "price") ? "warn" : "good"}>
      {words.works(data.seconds)}{" "}
      <Link href={wayOn()} className="font-medium underline">
        {wayOn() === "/" ? words.ready : ask.title}
      </Link>
      <Checks {...data} />
    </Notice>
  );
}

function Checks({ checks, changed, toolCalls }: ModelTest) {
  const words = useWords().models;
  return (
    <ul className="mt-1 space-y-0.5 text-ink">
      {checks.map(({ name, ok, advice, reason }) => (
        <li key={name}>
          {words.check(words.needs[name], words.outcomes[`${ok}`])} {advice && translate(advice)} {reason}
        </li>
      ))}
      {toolCalls === false && <li>{changed.length ? words.nowBySchema : words.needsSchema}</li>}
    </ul>
  );
}

function Welcome({ onAdd }: { onAdd: () => void }) {
  const words = useWords().models;
  useEffect(() => welcome.set("seen"), []);
  return (
    <section className="card space-y-3 p-6 sm:p-8">
      <h2 className="font-semibold text-xl">{words.welcome}</h2>
      <p className="text-muted">{words.welcomeBody}</p>
      <div className="flex flex-wrap gap-2 pt-2">
        <Button look="primary" icon={ArrowRight} onClick={onAdd}>
          {words.add}
        </Button>
        <Link href={wayOn()} className={buttonClass()}>
          {words.useLocal}
        </Link>
      </div>
      <p className="text-[13px] text-muted">{words.localHint}</p>
    </section>
  );
}
