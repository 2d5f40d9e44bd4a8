import { useMutation } from "@tanstack/react-query";
import { useLocation } from "wouter";
import { api, ofDraft, ok } from "../api/client";
import { once } from "../api/once";
import { refresh } from "../api/queries";
import type { NewRevision } from "../api/types";
import { draftPath } from "../app/paths";

/** A new talk is watched in Step 2. A rewrite is waited for where the report is. */
export function useRevising(draftId: string) {
  const [, navigate] = useLocation();
  return useMutation({
    async mutationFn(asked: NewRevision) {
      const body = { ...asked, attended: true };
      await once(`revision.${draftId}`, JSON.stringify(body), (key) => {
        const params = { ...ofDraft(draftId).params, header: { "idempotency-key": key } };
        return ok(api.POST("/api/roundtable-drafts/{draft_id}/revisions", { params, body }));
      });
      await refresh("draft", "drafts");
      navigate(draftPath(draftId, asked.talk === false ? 3 : 2), { replace: asked.talk === false });
    },
  });
}
