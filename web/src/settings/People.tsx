import { useMutation, useQuery } from "@tanstack/react-query";
import { KeyRound, Trash2 } from "lucide-react";
import { useState } from "react";
import { api, ok } from "../api/client";
import { refresh, useSession } from "../api/queries";
import { SHOWN_INLINE } from "../api/queryClient";
import { useWords } from "../i18n";
import { usePeopleWords } from "../i18n/people";
import { day } from "../lib/format";
import { IconButton } from "../ui/Button";
import { CardForm } from "../ui/CardForm";
import { ConfirmDelete } from "../ui/ConfirmDelete";
import { FormDialog } from "../ui/Dialog";
import { TextField, Tick } from "../ui/fields";
import { Badge } from "../ui/Notice";
import { ShownOnce } from "../ui/ShownOnce";
import { Listing, Row } from "./Listing";
import { NewPassword } from "./NewPassword";

const named = (name: string) => ({ params: { path: { name } } });

export function usePeople() {
  return useQuery({
    queryKey: ["people"],
    queryFn: async () => ({ users: await ok(api.GET("/api/users")), invites: await ok(api.GET("/api/invites")) }),
  });
}

export function People() {
  return useSession().data?.signInEnabled ? <Everyone /> : <FirstAdmin />;
}

function FirstAdmin() {
  const words = usePeopleWords();
  const [name, setName] = useState("");
  const [password, setPassword] = useState("");
  const making = useMutation({
    mutationFn: () => ok(api.POST("/api/session/first-admin", { body: { name, password } })),
    onSuccess: () => refresh("session", "people"),
    meta: SHOWN_INLINE,
  });
  return (
    <CardForm action={words.firstAdmin} submission={making}>
      <p className="text-muted text-sm">{words.firstAdminLead}</p>
      <TextField
        label={words.name}
        hint={words.nameHint}
        autoComplete="username"
        required
        value={name}
        onChange={setName}
      />
      <NewPassword value={password} onChange={setPassword} />
    </CardForm>
  );
}

function Everyone() {
  const words = usePeopleWords();
  const { account, locale } = useWords();
  const me = useSession().data?.userId;
  const people = usePeople();
  const [form, setForm] = useState<{ name: string; admin: boolean }>();
  const [doomed, setDoomed] = useState<string>();
  const [link, setLink] = useState<{ name: string; url: string }>();
  async function invite(body: { name: string; admin: boolean }) {
    setLink(await ok(api.POST("/api/invites", { body })));
    setForm(undefined);
    await refresh("people");
  }
  const inviting = useMutation({ mutationFn: async () => form && invite(form), meta: SHOWN_INLINE });
  const resetting = useMutation({ mutationFn: invite });
  const withdrawing = useMutation({
    mutationFn: (name: string) => ok(api.DELETE("/api/invites/{name}", named(name))),
    onSuccess: (_, name) => setLink(link?.name === name ? undefined : link),
    onSettled: () => refresh("people"),
  });
  const remove = (name: string) => ok(api.DELETE("/api/users/{name}", named(name))).then(() => refresh("people"));
  return (
    <div className="space-y-4">
      {link && <ShownOnce key={link.url} label={words.linkFor(link.name)} hint={words.linkHint} secret={link.url} />}
      <Listing lead={words.lead} add={words.invite} onAdd={() => setForm({ name: "", admin: false })} query={people}>
        {people.data?.invites.map(({ name, expiresAt }) => (
          <Row
            key={`invited ${name}`}
            title={name}
            badges={<Badge tone="warn">{words.invited}</Badge>}
            detail={words.until(day(expiresAt, locale))}
            actions={<IconButton icon={Trash2} label={words.withdraw(name)} onClick={() => withdrawing.mutate(name)} />}
          />
        ))}
        {people.data?.users.map(({ name, admin, revoked, createdAt }) => (
          <Row
            key={name}
            title={name}
            badges={
              <>
                {revoked ? <Badge>{words.removed}</Badge> : admin && <Badge tone="good">{account.admin}</Badge>}
                {name === me && <Badge>{words.you}</Badge>}
              </>
            }
            detail={words.since(day(createdAt, locale))}
            actions={
              !revoked &&
              name !== me && (
                <>
                  <IconButton
                    icon={KeyRound}
                    label={words.newLink(name)}
                    onClick={() => resetting.mutate({ name, admin })}
                  />
                  <IconButton icon={Trash2} label={words.removeOf(name)} onClick={() => setDoomed(name)} />
                </>
              )
            }
          />
        ))}
      </Listing>
      {form && (
        <FormDialog
          size="small"
          title={words.inviteTitle}
          action={words.makeLink}
          submission={inviting}
          onClose={() => setForm(undefined)}
        >
          <TextField
            label={words.name}
            hint={words.nameHint}
            required
            value={form.name}
            onChange={(name) => setForm({ ...form, name })}
          />
          <Tick label={words.asAdmin} checked={form.admin} onChange={(admin) => setForm({ ...form, admin })} />
        </FormDialog>
      )}
      {doomed && (
        <ConfirmDelete
          title={words.removeOf(doomed)}
          action={words.remove}
          remove={() => remove(doomed)}
          onClose={() => setDoomed(undefined)}
        >
          {words.removeBody}
        </ConfirmDelete>
      )}
    </div>
  );
}
