import { Pencil, Trash2, Undo2 } from "lucide-react";
import { useState } from "react";
import { api, ok } from "../api/client";
import { refresh, useAgents, useSession } from "../api/queries";
import type { Agent } from "../api/types";
import { useWords } from "../i18n";
import { Avatar } from "../seats/Avatar";
import { LOOKS } from "../seats/looks";
import { IconButton } from "../ui/Button";
import { ConfirmDelete } from "../ui/ConfirmDelete";
import { Badge, Notice } from "../ui/Notice";
import { Listing, Row } from "./Listing";
import { SeatForm } from "./SeatForm";

/** The user's own first; the leader and the report writer last. */
const rank = (agent: Agent) => (agent.kind !== "seat" ? 2 : agent.builtin || agent.overridesBuiltin ? 1 : 0);

export function Seats() {
  const { seats, common, settings } = useWords();
  const agents = useAgents();
  const isAdmin = useSession().data?.admin;
  const [edited, setEdited] = useState<Agent | "new">();
  const [doomed, setDoomed] = useState<Agent>();
  async function remove({ id }: Agent) {
    await ok(api.DELETE("/api/agents/{agent_id}", { params: { path: { agent_id: id } } }));
    await refresh("agents");
  }
  return (
    <>
      <Listing lead={seats.lead} add={seats.add} onAdd={isAdmin ? () => setEdited("new") : undefined} query={agents}>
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
                      <IconButton icon={Pencil} label={common.editOf(agent.name)} onClick={() => setEdited(agent)} />
                    )}
                  </>
                )
              }
            >
              {agent.error && <Notice tone="bad">{agent.error}</Notice>}
              {agent.warning && <Notice tone="warn">{agent.warning}</Notice>}
            </Row>
          ))}
      </Listing>
      {edited && <SeatForm agent={edited === "new" ? undefined : edited} onClose={() => setEdited(undefined)} />}
      {doomed && (
        <ConfirmDelete
          title={(doomed.overridesBuiltin ? seats.confirmRestore : settings.confirmDelete)(doomed.name)}
          action={doomed.overridesBuiltin ? seats.restoreAction : undefined}
          remove={() => remove(doomed)}
          onClose={() => setDoomed(undefined)}
        />
      )}
    </>
  );
}
