import { useMutation } from "@tanstack/react-query";
import { FileText, Pencil, Trash2, Users } from "lucide-react";
import { useState } from "react";
import { Link, useLocation } from "wouter";
import { decisionAsDocument, refresh } from "../api/queries";
import type { Review } from "../api/types";
import { NotFound } from "../app/NotFound";
import { draftPath } from "../app/paths";
import { usePageTitle } from "../app/title";
import { useWords } from "../i18n";
import { useDecisionWords } from "../i18n/decisions";
import { carriedDocuments, chosenSample } from "../intent/Samples";
import { day } from "../lib/format";
import { StanceBadge } from "../table/TurnView";
import { Button, buttonClass, IconButton } from "../ui/Button";
import { ConfirmDelete } from "../ui/ConfirmDelete";
import { Awaited, Badge } from "../ui/Notice";
import { ChoiceDialog, useChoiceForm } from "./DecisionButton";
import { deleteDecision, useDecision } from "./decision";
import { OutcomeForm } from "./OutcomeForm";

export function ReviewPage({ draftId }: { draftId: string }) {
  const words = useDecisionWords();
  const { common, table, locale } = useWords();
  const [, navigate] = useLocation();
  const query = useDecision(draftId);
  const [isDoomed, setDoomed] = useState(false);
  const { form, open } = useChoiceForm(draftId);
  const review = query.data;
  const carrying = useMutation({
    async mutationFn(title: string) {
      const { id } = await decisionAsDocument(draftId);
      navigate("/");
      carriedDocuments.set([id]);
      chosenSample.set(words.inLightOf(title));
    },
  });
  async function remove() {
    await deleteDecision(draftId);
    navigate("/decisions");
    await refresh("decisions");
  }
  usePageTitle(review?.title ?? "");
  if (review === null) return <NotFound />;
  if (!review) return <Awaited query={query} />;
  const dates = [
    words.decidedOn(day(review.decidedAt, locale)),
    review.reviewOn && words.lookAgain(day(review.reviewOn, locale)),
  ];
  return (
    <>
      <div className="space-y-1">
        <p className="eyebrow">{review.title}</p>
        <h1 className="whitespace-pre-wrap font-semibold text-xl leading-snug">{review.choice}</h1>
        {review.note && <p className="whitespace-pre-wrap">{review.note}</p>}
        <p className="text-muted text-sm">{dates.filter(Boolean).join(" · ")}</p>
      </div>
      <div className="flex flex-wrap items-center gap-2">
        <Link href={draftPath(draftId, 3)} className={buttonClass()}>
          <FileText size={16} />
          {table.openReport}
        </Link>
        <Button
          icon={Users}
          busy={carrying.isPending}
          className="mr-auto"
          onClick={() => carrying.mutate(review.title)}
        >
          {words.toNewTalk}
        </Button>
        <IconButton
          icon={Pencil}
          label={common.edit}
          onClick={() => open({ choice: review.choice, note: review.note, reviewOn: review.reviewOn ?? "" })}
        />
        <IconButton icon={Trash2} label={common.delete} onClick={() => setDoomed(true)} />
      </div>
      <OutcomeForm review={review} />
      {review.recommendation && <Advice {...review} />}
      {form && <ChoiceDialog draftId={draftId} revision={review.revision} />}
      {isDoomed && (
        <ConfirmDelete title={words.deleteTitle} remove={remove} onClose={() => setDoomed(false)}>
          {words.deleteBody}
        </ConfirmDelete>
      )}
    </>
  );
}

function Advice({ recommendation, vote, revision }: Review) {
  const words = useDecisionWords();
  const { noBallot } = useWords().vote;
  return (
    <section aria-label={words.advice(revision ?? 1)} className="card space-y-2.5 p-5 sm:p-6">
      <h2 className="font-semibold">{words.advice(revision ?? 1)}</h2>
      <p>{recommendation}</p>
      <ul className="space-y-1.5 border-t pt-2.5 text-sm empty:hidden">
        {vote?.ballots.map(({ agentId, name, stance, reason }) => (
          <li key={agentId} className="flex flex-wrap items-baseline gap-x-2">
            <span className="font-medium">{name}</span>
            {stance ? <StanceBadge stance={stance} /> : <Badge>{noBallot}</Badge>}
            <span className="min-w-0 text-muted">{reason}</span>
          </li>
        ))}
      </ul>
    </section>
  );
}
