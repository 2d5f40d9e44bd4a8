import { useMutation, useQuery } from "@tanstack/react-query";
import { Bell, Send, Trash2 } from "lucide-react";
import { useState } from "react";
import { api, ok } from "../api/client";
import { refresh, useSession } from "../api/queries";
import { SHOWN_INLINE } from "../api/queryClient";
import type { components } from "../api/schema";
import { askToNotify, permission } from "../app/notifications";
import { language, useWords } from "../i18n";
import { usePeopleWords } from "../i18n/people";
import { Button, IconButton } from "../ui/Button";
import { ConfirmDelete } from "../ui/ConfirmDelete";
import { FormDialog } from "../ui/Dialog";
import { Field, TextField } from "../ui/fields";
import { Badge, Notice } from "../ui/Notice";
import { Listing, Row } from "./Listing";
import { usePeople } from "./People";

export function Notices() {
  const words = usePeopleWords();
  const state = permission.use() as NotificationPermission | "none";
  return (
    <div className="space-y-6">
      <div className="card flex flex-wrap items-center justify-between gap-3 p-4">
        <div className="min-w-0 flex-1 basis-60">
          <h2 className="font-medium">{words.inBrowser}</h2>
          <p className="text-[13px] text-muted leading-snug">{words.inBrowserLead}</p>
        </div>
        {state === "default" ? (
          <Button icon={Bell} onClick={askToNotify}>
            {words.allow}
          </Button>
        ) : (
          <p className="text-muted text-sm">{words.permissions[state]}</p>
        )}
      </div>
      {useSession().data?.admin && <Channels />}
    </div>
  );
}

function Channels() {
  const words = usePeopleWords();
  const channels = useQuery({ queryKey: ["channels"], queryFn: () => ok(api.GET("/api/channels")) });
  const [isAdding, setAdding] = useState(false);
  return (
    <>
      <Listing
        lead={words.channelsLead}
        add={words.addChannel}
        onAdd={() => setAdding(true)}
        query={channels}
        none={words.noChannels}
      >
        {channels.data?.map((channel) => (
          <ChannelRow key={channel.id} {...channel} />
        ))}
      </Listing>
      {isAdding && <ChannelForm onClose={() => setAdding(false)} />}
    </>
  );
}

function ChannelRow({ id, service: kind, user, name }: components["schemas"]["ChannelView"]) {
  const words = usePeopleWords();
  const { common, settings } = useWords();
  const [isDoomed, setDoomed] = useState(false);
  const service = kind === "JSON" ? "Webhook" : kind;
  const path = { channel_id: id };
  const trial = useMutation({
    mutationFn: () =>
      ok(api.POST("/api/channels/{channel_id}/test", { params: { path, query: { language: language.get() } } })),
  });
  const remove = () =>
    ok(api.DELETE("/api/channels/{channel_id}", { params: { path } })).then(() => refresh("channels"));
  const title = name ?? service ?? words.address;
  return (
    <Row
      title={title}
      badges={service ? name && <Badge>{service}</Badge> : <Badge tone="bad">{words.unreadable}</Badge>}
      detail={user ? words.ofUser(user) : words.admins}
      actions={
        <>
          <Button look="quiet" icon={Send} busy={trial.isPending} onClick={() => trial.mutate()}>
            {words.test}
          </Button>
          <IconButton icon={Trash2} label={common.deleteOf(title)} onClick={() => setDoomed(true)} />
        </>
      }
    >
      {trial.data && (
        <Notice tone={trial.data.sent ? "good" : "bad"}>{trial.data.sent ? words.sent : words.notSent}</Notice>
      )}
      {isDoomed && (
        <ConfirmDelete title={settings.confirmDelete(title)} remove={remove} onClose={() => setDoomed(false)}>
          {words.removeChannel}
        </ConfirmDelete>
      )}
    </Row>
  );
}

function ChannelForm({ onClose }: { onClose: () => void }) {
  const words = usePeopleWords();
  const { users = [], invites = [] } = usePeople().data ?? {};
  const names = new Set([...users.filter(({ revoked }) => !revoked), ...invites].map(({ name }) => name));
  const [service, setService] = useState<keyof typeof words.services>("feishu");
  const [url, setUrl] = useState("");
  const [user, setUser] = useState("");
  const [name, setName] = useState("");
  const submission = useMutation({
    mutationFn: () => ok(api.POST("/api/channels", { body: { url, user: user || null, name: name.trim() || null } })),
    onSuccess: () => refresh("channels").then(onClose),
    meta: SHOWN_INLINE,
  });
  return (
    <FormDialog title={words.addChannel} {...{ submission, onClose }}>
      <Field label={words.service}>
        {(control) => (
          <select
            {...control}
            value={service}
            onChange={({ target }) => setService(target.value as typeof service)}
            className="field"
          >
            {Object.entries(words.services).map(([key, [label]]) => (
              <option key={key} value={key}>
                {label}
              </option>
            ))}
          </select>
        )}
      </Field>
      <TextField
        label={words.address}
        hint={words.addressHint(words.services[service][1] ?? "")}
        autoComplete="off"
        spellCheck={false}
        required
        value={url}
        onChange={setUrl}
      />
      {names.size > 0 && (
        <Field label={words.hears}>
          {(control) => (
            <select {...control} value={user} onChange={({ target }) => setUser(target.value)} className="field">
              <option value="">{words.admins}</option>
              {[...names].map((each) => (
                <option key={each} value={each}>
                  {words.ofUser(each)}
                </option>
              ))}
            </select>
          )}
        </Field>
      )}
      <TextField label={words.label} maxLength={200} value={name} onChange={setName} />
    </FormDialog>
  );
}
