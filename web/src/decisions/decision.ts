import { useMutation, useQuery } from "@tanstack/react-query";
import { api, hasCode, ofDraft, ok } from "../api/client";
import { refresh } from "../api/queries";
import { SHOWN_INLINE } from "../api/queryClient";
import type { components } from "../api/schema";
import type { Decision } from "../api/types";
import { daysFromNow } from "../lib/format";

const DECISION = "/api/roundtable-drafts/{draft_id}/decision";

/** Null while none is recorded. */
export function useDecision(draftId: string) {
  return useQuery({
    queryKey: ["decisions", draftId],
    queryFn: () =>
      ok(api.GET(DECISION, ofDraft(draftId))).catch((error) =>
        hasCode(error, "no_decision", "not_found") ? null : Promise.reject(error),
      ),
  });
}

export function useRecording(draftId: string, fields: () => components["schemas"]["DecisionFields"], then: () => void) {
  return useMutation({
    async mutationFn() {
      await ok(api.PUT(DECISION, { ...ofDraft(draftId), body: fields() }));
      await refresh("decisions");
      then();
    },
    meta: SHOWN_INLINE,
  });
}

export const deleteDecision = (draftId: string) => ok(api.DELETE(DECISION, ofDraft(draftId)));

export const isDue = ({ reviewOn, reviewedAt }: Decision) =>
  Boolean(reviewOn && reviewOn <= daysFromNow(0) && !(reviewedAt && reviewedAt.slice(0, 10) >= reviewOn));
