import { useMutation } from "@tanstack/react-query";
import { Copy, Pencil, Trash2 } from "lucide-react";
import { useState } from "react";
import { api, ok } from "../api/client";
import { newKey } from "../api/once";
import { refresh, useBench, useChains } from "../api/queries";
import { SHOWN_INLINE } from "../api/queryClient";
import type { Chain } from "../api/types";
import { useWords } from "../i18n";
import { SpeakingOrder } from "../seats/SpeakingOrder";
import { IconButton } from "../ui/Button";
import { ConfirmDelete } from "../ui/ConfirmDelete";
import { FormDialog } from "../ui/Dialog";
import { TextField } from "../ui/fields";
import { Badge, Notice } from "../ui/Notice";
import { changed, type FormProps, hasAny, unlessGone, useKeptForm } from "./forms";
import { Listing, Row } from "./Listing";

type Fields = Pick<Chain, "title" | "description" | "seats">;

interface ChainEdit {
  /** A new chain's is chosen here, so that saving it again cannot make a second. */
  id: string;
  isNew: boolean;
  shown: Fields;
  typed?: Partial<Fields>;
  wasSent?: boolean;
}

const fieldsOf = ({ title, description, seats }: Fields) => ({ title, description, seats });
// `randomUUID` is missing from a page that is served over plain HTTP.

const ofChain = (id: string) => ({ params: { path: { chain_id: id } } });

export function Chains() {
  const { chains: words, common, settings, order } = useWords();
  const chains = useChains();
  const bench = useBench();
  const { form, open, ...editing } = useKeptForm<ChainEdit>("chain");
  const begin = (from: Fields) => open({ id: newKey(), isNew: true, shown: fieldsOf(from) });
  const [doomed, setDoomed] = useState<Chain>();
  const nameOf = (id: string) =>
    bench.find((agent) => agent.id === id)?.name ?? (bench.length ? order.missing(id) : id);
  async function remove({ id }: Chain) {
    await ok(api.DELETE("/api/roundtable-chains/{chain_id}", ofChain(id))).catch(unlessGone);
    await refresh("chains");
  }
  return (
    <>
      <Listing
        lead={words.lead}
        add={words.add}
        onAdd={() => begin({ title: "", description: "", seats: [] })}
        query={chains}
      >
        {chains.data?.map((chain) => (
          <Row
            key={chain.id}
            title={chain.title}
            badges={chain.builtin && <Badge>{common.builtin}</Badge>}
            detail={
              <>
                <p>{chain.description}</p>
                <p className="mt-1.5 text-ink">{chain.seats.map(nameOf).join(" → ")}</p>
              </>
            }
            actions={
              chain.builtin ? (
                <IconButton
                  icon={Copy}
                  label={words.copy(chain.title)}
                  onClick={() => begin({ ...chain, title: words.copyOf(chain.title) })}
                />
              ) : (
                <>
                  <IconButton icon={Trash2} label={common.deleteOf(chain.title)} onClick={() => setDoomed(chain)} />
                  <IconButton
                    icon={Pencil}
                    label={common.editOf(chain.title)}
                    onClick={() => open({ id: chain.id, isNew: false, shown: fieldsOf(chain) })}
                  />
                </>
              )
            }
          >
            {chain.missingSeats.length > 0 && <Notice tone="bad">{words.broken(chain.missingSeats)}</Notice>}
          </Row>
        ))}
      </Listing>
      {form && <ChainForm form={form} {...editing} />}
      {doomed && (
        <ConfirmDelete
          title={settings.confirmDelete(doomed.title)}
          remove={() => remove(doomed)}
          onClose={() => setDoomed(undefined)}
        />
      )}
    </>
  );
}

function ChainForm({ form: { id, isNew, shown, typed = {}, wasSent }, update, close }: FormProps<ChainEdit>) {
  const { chains, common } = useWords();
  const changes = changed(shown, typed);
  const body = { ...shown, ...changes };
  const change = (more: Partial<Fields>) => update({ typed: { ...typed, ...more } });
  const amend = (body: Partial<Fields>) => ok(api.PATCH("/api/roundtable-chains/{chain_id}", { ...ofChain(id), body }));
  async function create() {
    if (wasSent && (await amend(body).catch(unlessGone))) return;
    update({ wasSent: true });
    await ok(api.POST("/api/roundtable-chains", { body: { ...body, id } }));
  }
  const submission = useMutation({
    mutationFn: async () => void (await (isNew ? create() : amend(changes))),
    onSuccess: () => refresh("chains").then(close),
    onError: () => void refresh("chains"),
    meta: SHOWN_INLINE,
  });
  return (
    <FormDialog
      title={isNew ? chains.add : common.editOf(shown.title)}
      submission={submission}
      incomplete={!body.seats.length}
      unsaved={hasAny(changes)}
      onClose={close}
    >
      <TextField
        label={chains.name}
        required
        maxLength={200}
        value={body.title}
        onChange={(title) => change({ title })}
      />
      <TextField
        label={chains.description}
        maxLength={1000}
        value={body.description}
        onChange={(description) => change({ description })}
      />
      <SpeakingOrder seats={body.seats} onChange={(seats) => change({ seats })} />
    </FormDialog>
  );
}
