import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { api, ok } from "../api/client";
import { SHOWN_INLINE } from "../api/queryClient";
import type { components } from "../api/schema";
import { useWords } from "../i18n";
import { Warnings } from "../knowledge/Remarks";
import { viewing } from "../knowledge/viewing";
import { dollars } from "../lib/format";
import { Badge } from "../ui/Notice";

type Schemas = components["schemas"];

/** Before the start: which documents will be read whole, and about what the talk will cost. */
export function Outlook({ order: { intent, ...terms } }: { order: Pick<Schemas["NewJob"], "intent" | "documentIds"> }) {
  const { intent: words, locale } = useWords();
  const { data, isError } = useQuery({
    // The intent's wording changes next to nothing, so typing asks for no new one.
    queryKey: ["documents", "estimate", terms, locale],
    queryFn: () => ok(api.POST("/api/roundtable-jobs/estimate", { body: { intent, ...terms } as Schemas["NewJob"] })),
    placeholderData: keepPreviousData,
    meta: SHOWN_INLINE,
  });
  if (!data || isError) return null;
  const rounded = new Intl.NumberFormat(locale, { notation: "compact", maximumSignificantDigits: 2 });
  const amount = ({ tokens, costUsd }: Schemas["Cost"]) =>
    words.amount(rounded.format(tokens), costUsd ? dollars(costUsd) : "");
  return (
    <section aria-label={words.outlook} className="space-y-2 rounded-xl bg-well px-4 py-3 text-sm">
      <h2 className="font-medium">{words.outlook}</h2>
      {data.documents.map(({ documentId, fileName, whole, warnings }) => (
        <div key={documentId}>
          <p className="flex items-center gap-2">
            <button
              type="button"
              onClick={() => viewing.set({ documentId })}
              className="min-h-6 truncate underline underline-offset-2"
            >
              {fileName}
            </button>
            <Badge tone={whole ? "good" : "warn"}>{whole ? words.readWhole : words.readInPart}</Badge>
          </p>
          <div className="text-[13px] text-muted">
            {!whole && words.inPartHint}
            {warnings.length > 0 && <Warnings warnings={warnings} />}
          </div>
        </div>
      ))}
      <p>
        {words.usualCost(data.usual.calls, amount(data.usual))}
        {data.most.cycles > data.usual.cycles && words.mostCost(data.most.cycles, amount(data.most))}
      </p>
      <p className="text-[13px] text-muted">{words.costHint}</p>
    </section>
  );
}
