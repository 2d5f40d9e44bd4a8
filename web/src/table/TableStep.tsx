import { useQuery } from "@tanstack/react-query";
import { Link } from "wouter";
import { useAgents } from "../api/queries";
import type { Bubble, Draft } from "../api/types";
import { draftPath } from "../app/paths";
import { reportOfDraft } from "../fork/original";
import { useWords } from "../i18n";
import { buttonClass } from "../ui/Button";
import { Centered } from "../ui/Notice";
import { useCast } from "./cast";
import { LiveTable } from "./LiveTable";
import { Proposal } from "./Proposal";
import { TableHeading } from "./TableHeading";
import { Transcript } from "./Transcript";

export function TableStep({ draft }: { draft: Draft }) {
  return draft.jobId ? (
    <LiveTable key={draft.jobId} jobId={draft.jobId} title={draft.title} />
  ) : (
    <KeptTalk draft={draft} />
  );
}

/** A draft with no job has the dialogues that a client saved, or that an earlier release's cleanup left. */
function KeptTalk({ draft }: { draft: Draft }) {
  const { table, steps } = useWords();
  const cast = useCast(useAgents().data?.map(({ id, name, avatarType }) => ({ agentId: id, name, avatarType })) ?? []);
  const bubbles = keptBubbles(draft);
  const report = useQuery({
    queryKey: ["keptReport", draft.id],
    queryFn: () => reportOfDraft(draft.id),
    enabled: Boolean(draft.step3),
  }).data;
  if (!bubbles.length) {
    return (
      <Centered>
        <h1>{table.notStarted}</h1>
        <Link href={draftPath(draft.id, 1)} className={buttonClass("primary")}>
          {steps.names[0]}
        </Link>
      </Centered>
    );
  }
  return (
    <div className="mx-auto w-full max-w-3xl space-y-6 pb-12">
      <TableHeading title={draft.title} intent={String(draft.step1?.intent ?? "")} />
      <Transcript bubbles={bubbles} cast={cast} />
      {report?.record.length === bubbles.length && (
        <Proposal talk={{ bubbles, vote: report.vote ?? null, phase: "report_done" }} />
      )}
    </div>
  );
}

/** A client's own bubbles need have no more than an agent and a text. */
function keptBubbles({ step2 }: Draft): Bubble[] {
  const stored: Partial<Bubble>[] = Array.isArray(step2?.dialogues) ? step2.dialogues : [];
  return stored
    .filter((each) => typeof each?.content === "string" && typeof each.agentId === "string")
    .map((each, index) => ({ role: "seat", cycle: 1, name: each.agentId, ...each, turn: index + 1 }) as Bubble);
}
