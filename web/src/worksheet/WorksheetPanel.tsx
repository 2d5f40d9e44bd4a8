import { keepPreviousData, useQuery } from "@tanstack/react-query";
import clsx from "clsx";
import { Download } from "lucide-react";
import { api, ofDraft, ofJob, ok } from "../api/client";
import { worksheetOf } from "../api/queries";
import type { Draft, Worksheet } from "../api/types";
import { useWorksheetWords } from "../i18n/worksheet";
import { Citable } from "../sources/citations";
import { buttonClass } from "../ui/Button";
import { Provenance } from "./Provenance";
import { SheetPanel } from "./SheetPanel";
import { TakeBack } from "./TakeBack";
import type { Calculator } from "./useTrial";

/** A draft's worksheet, as its owner has it. */
export default function WorksheetPanel({ draft, stored }: { draft: Draft; stored: Worksheet }) {
  const words = useWorksheetWords();
  const bubbles = useBubbles(draft, Math.max(...(stored.lines ?? []).map(({ turn }) => turn)));
  // A basis may cite a source that its speaker's text did not.
  const sources = bubbles.flatMap((bubble) => bubble.sources ?? []).map((source) => ({ ...source, cited: true }));
  const calculator: Calculator = {
    name: draft.id,
    analyse: (signal) => worksheetOf(draft.id, true, signal),
    recalculate: (body, signal) =>
      ok(api.POST("/api/roundtable-drafts/{draft_id}/worksheet/recalculate", { ...ofDraft(draft.id), body, signal })),
  };
  return (
    <Citable value={sources}>
      <SheetPanel
        calculator={calculator}
        stored={stored}
        provenance={(line) => <Provenance line={line} bubbles={bubbles} />}
        footer={(changed) => <TakeBack draft={draft} {...changed} />}
        actions={
          <a
            href={`/api/roundtable-drafts/${encodeURIComponent(draft.id)}/worksheet?format=xlsx`}
            download
            aria-label={words.download}
            title={words.downloadHint}
            className={clsx(buttonClass("quiet"), "px-2.5!")}
          >
            <Download size={16} />
            {words.excel}
          </a>
        }
      />
    </Citable>
  );
}

/** The turns up to the last that set a line, for their speakers' names and their sources. */
function useBubbles(draft: Draft, lastTurn: number) {
  const { jobId } = draft;
  const spoken = useQuery({
    queryKey: ["dialogues", jobId, lastTurn],
    queryFn: () => (jobId ? ok(api.GET("/api/roundtable-jobs/{job_id}/dialogues", ofJob(jobId))) : null),
    staleTime: Number.POSITIVE_INFINITY,
    placeholderData: keepPreviousData,
  });
  return spoken.data ?? [];
}
