import { useQuery } from "@tanstack/react-query";
import { Pencil, Trash2, Undo2 } from "lucide-react";
import { useState } from "react";
import { api, hasCode, ok } from "../api/client";
import { refresh, useAgents, useSession } from "../api/queries";
import type { Agent } from "../api/types";
import { language, translate, useWords } from "../i18n";
import { Avatar } from "../seats/Avatar";
import { LOOKS } from "../seats/looks";
import { IconButton } from "../ui/Button";
import { ConfirmDelete } from "../ui/ConfirmDelete";
import { Badge, Notice } from "../ui/Notice";
import { unlessGone, useKeptForm } from "./forms";
import { Listing, Row } from "./Listing";
import { ofAgent, type SeatEdit, SeatForm } from "./SeatForm";

/** The user's own first; the leader and the report writer last. */
const rank = (agent: Agent) => (agent.kind !== "seat" ? 2 : agent.builtin || agent.overridesBuiltin ? 1 : 0);

export function Seats() {
  const { seats, common } = useWords();
  const agents = useAgents();
  const isAdmin = useSession().data?.admin;
  const { form, open, ...editing } = useKeptForm<SeatEdit>("seat");
  const [doomed, setDoomed] = useState<Agent>();
  const ending = (agent: Agent) => ({ agent, onClose: () => setDoomed(undefined) });
  return (
    <>
      <Listing lead={seats.lead} add={seats.add} onAdd={isAdmin ? () => open({}) : undefined} query={agents}>
        {agents.data
          ?.toSorted((one, other) => rank(one) - rank(other))
          .map((agent) => (
            <Row
              key={agent.id}
              figure={<Avatar {...LOOKS[agent.avatarType]} />}
              title={agent.name}
              badges={
                agent.overridesBuiltin ? (
                  <Badge tone="good">{seats.edited}</Badge>
                ) : (
                  agent.builtin && <Badge>{common.builtin}</Badge>
                )
              }
              detail={agent.description}
              actions={
                isAdmin && (
                  <>
                    {agent.overridesBuiltin && (
                      <IconButton icon={Undo2} label={seats.restore(agent.name)} onClick={() => setDoomed(agent)} />
                    )}
                    {!agent.builtin && !agent.overridesBuiltin && (
                      <IconButton icon={Trash2} label={common.deleteOf(agent.name)} onClick={() => setDoomed(agent)} />
                    )}
                    {!agent.error && (
                      <IconButton
                        icon={Pencil}
                        label={common.editOf(agent.name)}
                        onClick={() => open({ shown: { agent, language: language.get() } })}
                      />
                    )}
                  </>
                )
              }
            >
              {agent.error && <Notice tone="bad">{translate(agent.error)}</Notice>}
              {agent.warning && <Notice tone="warn">{translate(agent.warning)}</Notice>}
            </Row>
          ))}
      </Listing>
      {form && <SeatForm form={form} {...editing} />}
      {doomed && (doomed.overridesBuiltin ? <Restoring {...ending(doomed)} /> : <Deleting {...ending(doomed)} />)}
    </>
  );
}

interface EndingProps {
  agent: Agent;
  onClose: () => void;
}

function Restoring({ agent, onClose }: EndingProps) {
  const { seats } = useWords();
  async function restore() {
    // A conflict says that it is the built-in one already.
    await ok(api.DELETE("/api/agents/{agent_id}", ofAgent(agent.id))).catch(
      (error) => hasCode(error, "conflict") || Promise.reject(error),
    );
    await refresh("agents", "chains");
  }
  return (
    <ConfirmDelete
      title={seats.confirmRestore(agent.name)}
      action={seats.restoreAction}
      remove={restore}
      onClose={onClose}
    />
  );
}

function Deleting({ agent, onClose }: EndingProps) {
  const { seats, settings } = useWords();
  const holding = useQuery({
    queryKey: ["chains", "holding", agent.id],
    queryFn: () => ok(api.GET("/api/agents/{agent_id}/chains", ofAgent(agent.id))),
    gcTime: 0,
  });
  // Forced only once the chains have been shown.
  const force = Boolean(holding.data?.length);
  async function remove() {
    const params = { path: { agent_id: agent.id }, query: { force } };
    await ok(api.DELETE("/api/agents/{agent_id}", { params }))
      .catch(unlessGone)
      .finally(() => refresh("agents", "chains"));
  }
  return (
    <ConfirmDelete title={settings.confirmDelete(agent.name)} remove={remove} onClose={onClose}>
      {force && (
        <span role="alert" className="mb-2 block text-ink">
          {seats.inChains(holding.data?.map((chain) => chain.title) ?? [])}
        </span>
      )}
      {settings.cannotUndo}
    </ConfirmDelete>
  );
}
