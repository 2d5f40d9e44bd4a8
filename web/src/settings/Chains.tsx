import { useMutation } from "@tanstack/react-query";
import { Copy, Pencil, Trash2 } from "lucide-react";
import { useState } from "react";
import { api, ok } from "../api/client";
import { refresh, useBench, useChains } from "../api/queries";
import { SHOWN_INLINE } from "../api/queryClient";
import type { Chain } from "../api/types";
import { useWords } from "../i18n";
import { SpeakingOrder } from "../seats/SpeakingOrder";
import { IconButton } from "../ui/Button";
import { ConfirmDelete } from "../ui/ConfirmDelete";
import { FormDialog } from "../ui/Dialog";
import { TextField } from "../ui/fields";
import { Badge } from "../ui/Notice";
import { Listing, Row } from "./Listing";

type Fields = Pick<Chain, "title" | "description" | "seats"> & { id?: string };

const ofChain = (id: string) => ({ params: { path: { chain_id: id } } });

export function Chains() {
  const { chains: words, common, settings, order } = useWords();
  const chains = useChains();
  const bench = useBench();
  const [edited, setEdited] = useState<Fields>();
  const [doomed, setDoomed] = useState<Chain>();
  const nameOf = (id: string) =>
    bench.find((agent) => agent.id === id)?.name ?? (bench.length ? order.missing(id) : id);
  async function remove({ id }: Chain) {
    await ok(api.DELETE("/api/roundtable-chains/{chain_id}", ofChain(id)));
    await refresh("chains");
  }
  return (
    <>
      <Listing
        lead={words.lead}
        add={words.add}
        onAdd={() => setEdited({ title: "", description: "", seats: [] })}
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
                  onClick={() => setEdited({ ...chain, id: undefined, title: words.copyOf(chain.title) })}
                />
              ) : (
                <>
                  <IconButton icon={Trash2} label={common.deleteOf(chain.title)} onClick={() => setDoomed(chain)} />
                  <IconButton icon={Pencil} label={common.editOf(chain.title)} onClick={() => setEdited(chain)} />
                </>
              )
            }
          />
        ))}
      </Listing>
      {edited && <ChainForm chain={edited} onClose={() => setEdited(undefined)} />}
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

function ChainForm({ chain: { id, title, description, seats }, onClose }: { chain: Fields; onClose: () => void }) {
  const { chains, common } = useWords();
  const [body, setBody] = useState({ title, description, seats });
  const submission = useMutation({
    async mutationFn() {
      await ok(
        id
          ? api.PATCH("/api/roundtable-chains/{chain_id}", { ...ofChain(id), body })
          : api.POST("/api/roundtable-chains", { body }),
      );
      await refresh("chains");
    },
    onSuccess: onClose,
    meta: SHOWN_INLINE,
  });
  return (
    <FormDialog
      title={id ? common.editOf(title) : chains.add}
      submission={submission}
      incomplete={!body.seats.length}
      onClose={onClose}
    >
      <TextField
        label={chains.name}
        required
        maxLength={200}
        value={body.title}
        onChange={(title) => setBody({ ...body, title })}
      />
      <TextField
        label={chains.description}
        maxLength={1000}
        value={body.description}
        onChange={(description) => setBody({ ...body, description })}
      />
      <SpeakingOrder seats={body.seats} onChange={(seats) => setBody({ ...body, seats })} />
    </FormDialog>
  );
}
