import { useQuery } from "@tanstack/react-query";
import { ArrowRight } from "lucide-react";
import { type ReactNode, useState } from "react";
import { api, ofDraft, ok } from "../api/client";
import type { Changes, Version } from "../api/types";
import { useWords } from "../i18n";
import { useReportWords } from "../i18n/report";
import { StanceBadge } from "../table/TurnView";
import { Dialog } from "../ui/Dialog";
import { Awaited, Badge } from "../ui/Notice";
import { VersionSelect } from "./VersionSelect";

const REMOVED = "bg-bad-soft text-bad";
const ADDED = "bg-accent-soft text-accent no-underline";

interface Props {
  draftId: string;
  versions: Version[];
  shown: number;
  onClose: () => void;
}

export function ChangesDialog({ draftId, versions, shown, onClose }: Props) {
  const words = useReportWords();
  const [from, setFrom] = useState(Math.max(1, shown - 1));
  const [to, setTo] = useState(Math.max(2, shown));
  const params = { ...ofDraft(draftId).params, query: { from, to } };
  const changes = useQuery({
    queryKey: ["changes", draftId, from, to],
    queryFn: () => ok(api.GET("/api/roundtable-drafts/{draft_id}/reports/changes", { params })),
    staleTime: Number.POSITIVE_INFINITY,
  });
  return (
    <Dialog title={words.whatChanged} subtitle={words.byCode} onClose={onClose}>
      <div tabIndex={0} className="space-y-5 overflow-y-auto px-5 pt-1 pb-6 sm:px-6">
        <div className="flex items-center gap-2">
          <VersionSelect label={words.from} versions={versions} value={from} onChange={setFrom} />
          <ArrowRight size={16} />
          <VersionSelect label={words.to} versions={versions} value={to} onChange={setTo} />
        </div>
        {changes.data ? <Differences {...changes.data} /> : <Awaited query={changes} />}
      </div>
    </Dialog>
  );
}

function Differences({ recommendation, proposal, ballots, figures }: Changes) {
  const words = useReportWords();
  const { vote } = useWords();
  const reckoned = figures.filter(({ kind }) => kind !== "mentioned");
  const mentioned = figures.filter(({ kind }) => kind === "mentioned");
  const stance = (ballot: Changes["ballots"][number]["before"]) =>
    ballot?.stance ? <StanceBadge stance={ballot.stance} /> : <Badge>{vote.noBallot}</Badge>;
  return (
    <>
      <Part title={words.recommendation} changed={recommendation.changed}>
        <Pieces {...recommendation} />
      </Part>
      {(proposal.before || proposal.after) && (
        <Part title={vote.votedOn} changed={proposal.changed}>
          <Pieces {...proposal} />
        </Part>
      )}
      <Part title={words.ballots} changed={ballots.some(({ changed }) => changed)}>
        <ul className="space-y-1.5 text-sm">
          {ballots.map(({ agentId, name, before, after, changed }) => (
            <li key={agentId} className="flex flex-wrap items-center gap-x-2">
              <span className="font-medium">{name}</span>
              {changed && stance(before)}
              {changed && "→"}
              {stance(after)}
              <span className="min-w-0 text-muted">{after?.reason}</span>
            </li>
          ))}
        </ul>
      </Part>
      <Part title={words.figures} changed={figures.length > 0}>
        <ul className="divide-y text-sm tabular-nums">
          {reckoned.map(({ kind, label, before, after }) => (
            <li key={`${kind} ${label}`} className="flex flex-wrap justify-between gap-x-4 py-1.5">
              {kind === "flip" ? words.flipOf(label) : label}
              <span>
                <del className={REMOVED}>{before ?? "—"}</del> → <ins className={ADDED}>{after ?? "—"}</ins>
              </span>
            </li>
          ))}
          {(["before", "after"] as const).map((side) => {
            const texts = mentioned.flatMap((each) => each[side] ?? []);
            return (
              texts.length > 0 && (
                <li key={side} className="py-1.5">
                  <span className="mr-2 text-muted">{words.mentioned[side]}</span>
                  {texts.join(" · ")}
                </li>
              )
            );
          })}
        </ul>
      </Part>
    </>
  );
}

function Part({ title, changed, children }: { title: string; changed: boolean; children: ReactNode }) {
  const words = useReportWords();
  return (
    <section aria-label={title} className="space-y-1.5">
      <h3 className="flex items-center gap-2 font-semibold">
        {title}
        <Badge tone={changed ? "warn" : "plain"}>{changed ? words.changed : words.unchanged}</Badge>
      </h3>
      {children}
    </section>
  );
}

function Pieces({ pieces }: Changes["recommendation"]) {
  return (
    <p>
      {[...pieces.entries()].map(([place, { text, kind }]) =>
        kind === "same" ? (
          text
        ) : kind === "removed" ? (
          <del key={place} className={REMOVED}>
            {text}
          </del>
        ) : (
          <ins key={place} className={ADDED}>
            {text}
          </ins>
        ),
      )}
    </p>
  );
}
