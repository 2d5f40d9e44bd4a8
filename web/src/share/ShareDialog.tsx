import { useMutation, useQuery } from "@tanstack/react-query";
import { Link2 } from "lucide-react";
import { useState } from "react";
import { api, ofDraft, ofJob, ok } from "../api/client";
import { refresh } from "../api/queries";
import { SHOWN_INLINE } from "../api/queryClient";
import type { Share, Version, View, Worksheet } from "../api/types";
import { useWords } from "../i18n";
import { useReportWords } from "../i18n/report";
import { ago, day } from "../lib/format";
import { useOneAtATime } from "../lib/submitting";
import { useReportPage } from "../report/ReportFrame";
import { Button } from "../ui/Button";
import { Dialog } from "../ui/Dialog";
import { Segmented, Tick } from "../ui/fields";
import { ErrorNotice, Notice } from "../ui/Notice";
import { ShownOnce } from "../ui/ShownOnce";
import type { Calculator } from "../worksheet/useTrial";
import { SharedView } from "./SharedView";

const SHARES = "/api/roundtable-drafts/{draft_id}/shares";
const WORKSHEET = "/api/roundtable-jobs/{job_id}/worksheet";
const DAYS = [1, 7, 30, 90, 365];

interface Props {
  draftId: string;
  version: Version;
  onClose: () => void;
}

export function ShareDialog({ draftId, version, onClose }: Props) {
  const words = useReportWords();
  const [view, setView] = useState<View>("brief");
  const [comments, setComments] = useState(false);
  const [expiresInDays, setDays] = useState(30);
  const { revision } = version;
  const shares = useQuery({ queryKey: ["shares", draftId], queryFn: () => ok(api.GET(SHARES, ofDraft(draftId))) });
  const making = useMutation({
    mutationFn: (_terms: string) =>
      ok(api.POST(SHARES, { ...ofDraft(draftId), body: { view, comments, expiresInDays, revision } })),
    onSettled: () => refresh("shares"),
    meta: SHOWN_INLINE,
  });
  const made = shares.data?.some(({ id }) => id === making.data?.id) ? making.data : undefined;
  const terms = `${view} ${comments} ${expiresInDays}`;
  const make = useOneAtATime({ ...making, mutate: () => making.mutate(terms) });
  return (
    <Dialog size="large" title={words.share} subtitle={words.shareLead(revision)} holdsInput onClose={onClose}>
      <div className="space-y-4 overflow-y-auto px-4 pt-1 sm:px-6 [&_aside]:static [&_.sticky]:top-0">
        <div className="flex flex-wrap items-center gap-x-4 gap-y-2">
          <Segmented label={words.view} value={view} choices={words.views} onChange={setView} />
          <select
            aria-label={words.expiry}
            value={expiresInDays}
            onChange={(event) => setDays(Number(event.target.value))}
            className="field h-9 w-auto py-0"
          >
            {DAYS.map((days) => (
              <option key={days} value={days}>
                {words.forDays(days)}
              </option>
            ))}
          </select>
          <Tick label={words.allowComments} checked={comments} onChange={setComments} />
          <Button
            look="primary"
            icon={Link2}
            busy={making.isPending}
            className="ml-auto"
            disabled={made && making.variables === terms}
            onClick={make}
          >
            {words.makeLink}
          </Button>
        </div>
        {view === "full" && <Notice tone="warn">{words.fullWarning}</Notice>}
        <ErrorNotice error={making.error} />
        {made && <ShownOnce key={made.id} label={words.link} hint={words.linkHint} secret={made.url} />}
        <ul aria-label={words.links} className="divide-y rounded-xl border text-sm empty:hidden">
          {shares.data?.map((share) => (
            <ShareRow key={share.id} draftId={draftId} share={share} shown={revision} />
          ))}
        </ul>
        <h3 className="eyebrow">{words.preview}</h3>
        <Preview draftId={draftId} version={version} view={view} />
      </div>
    </Dialog>
  );
}

function ShareRow({ draftId, share, shown }: { draftId: string; share: Share; shown: number }) {
  const words = useReportWords();
  const { common, locale } = useWords();
  const params = { path: { draft_id: draftId, share_id: share.id } };
  const onSettled = () => refresh("shares");
  const revoking = useMutation({ mutationFn: () => ok(api.DELETE(`${SHARES}/{share_id}`, { params })), onSettled });
  const moving = useMutation({
    mutationFn: () => ok(api.PATCH(`${SHARES}/{share_id}`, { params, body: { revision: shown } })),
    onSettled,
  });
  const terms = [words.views[share.view], words.numbered(share.revision), share.comments && words.withComments];
  return (
    <li className="flex flex-wrap items-center gap-x-2 py-1 pr-1 pl-3">
      <span className="font-medium">{terms.filter(Boolean).join(" · ")}</span>
      <span className="mr-auto text-muted">{`${ago(share.createdAt, locale, common.justNow)} · ${words.worksUntil(day(share.expiresAt, locale))}`}</span>
      {share.revision !== shown && (
        <Button look="quiet" busy={moving.isPending} onClick={() => moving.mutate()}>
          {words.showVersion(shown)}
        </Button>
      )}
      <Button look="quiet" busy={revoking.isPending} onClick={() => revoking.mutate()}>
        {words.revoke}
      </Button>
    </li>
  );
}

function Preview({ draftId, version: { revision, jobId }, view }: { draftId: string; version: Version; view: View }) {
  const page = useReportPage(draftId, revision, view);
  const job = ofJob(jobId ?? "");
  const analyse = () => ok(api.GET(WORKSHEET, job)) as Promise<Worksheet>;
  const worksheet = useQuery({ queryKey: ["preview", jobId], queryFn: analyse, enabled: Boolean(jobId) }).data;
  const calculator: Calculator = {
    name: `preview.${jobId}`,
    analyse,
    recalculate: (body, signal) => ok(api.POST(`${WORKSHEET}/recalculate`, { ...job, body, signal })),
  };
  return <SharedView {...{ page, view, worksheet, calculator }} />;
}
