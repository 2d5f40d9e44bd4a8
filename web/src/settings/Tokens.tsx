import { useMutation, useQuery } from "@tanstack/react-query";
import { Trash2 } from "lucide-react";
import { useState } from "react";
import { api, ok } from "../api/client";
import { refresh } from "../api/queries";
import { SHOWN_INLINE } from "../api/queryClient";
import { useWords } from "../i18n";
import { usePeopleWords } from "../i18n/people";
import { day } from "../lib/format";
import { IconButton } from "../ui/Button";
import { ConfirmDelete } from "../ui/ConfirmDelete";
import { FormDialog } from "../ui/Dialog";
import { TextField } from "../ui/fields";
import { ShownOnce } from "../ui/ShownOnce";
import { Listing, Row } from "./Listing";

export function Tokens() {
  const words = usePeopleWords();
  const { common, settings, locale } = useWords();
  const tokens = useQuery({ queryKey: ["tokens"], queryFn: () => ok(api.GET("/api/tokens")) });
  const [name, setName] = useState<string>();
  const [doomed, setDoomed] = useState<{ id: string; name: string }>();
  const making = useMutation({
    mutationFn: () => ok(api.POST("/api/tokens", { body: { name: name ?? "" } })),
    onSuccess: () => setName(undefined),
    onSettled: () => refresh("tokens"),
    meta: SHOWN_INLINE,
  });
  async function remove(id: string) {
    await ok(api.DELETE("/api/tokens/{token_id}", { params: { path: { token_id: id } } }));
    if (making.data?.id === id) making.reset();
    await refresh("tokens");
  }
  return (
    <section aria-label={words.tokens} className="space-y-3">
      <h2 className="font-semibold text-lg">{words.tokens}</h2>
      {making.data && <ShownOnce label={words.token} hint={words.tokenHint} secret={making.data.token} />}
      <Listing
        lead={words.tokensLead}
        add={words.newToken}
        onAdd={() => setName("")}
        query={tokens}
        none={words.noTokens}
      >
        {tokens.data?.map(({ id, name, createdAt }) => (
          <Row
            key={id}
            title={name || words.unnamed}
            detail={day(createdAt, locale)}
            actions={
              <IconButton
                icon={Trash2}
                label={common.deleteOf(name || words.unnamed)}
                onClick={() => setDoomed({ id, name: name || words.unnamed })}
              />
            }
          />
        ))}
      </Listing>
      {name !== undefined && (
        <FormDialog size="small" title={words.newToken} submission={making} onClose={() => setName(undefined)}>
          <TextField label={words.tokenName} required maxLength={200} value={name} onChange={setName} />
        </FormDialog>
      )}
      {doomed && (
        <ConfirmDelete
          title={settings.confirmDelete(doomed.name)}
          remove={() => remove(doomed.id)}
          onClose={() => setDoomed(undefined)}
        >
          {words.tokenBody}
        </ConfirmDelete>
      )}
    </section>
  );
}
