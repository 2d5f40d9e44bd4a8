import { useQuery } from "@tanstack/react-query";
import { MessageSquare, Trash2, Users } from "lucide-react";
import { useState } from "react";
import { api, ofDraft, ok } from "../api/client";
import { refresh } from "../api/queries";
import type { Comment } from "../api/types";
import { useWords } from "../i18n";
import { useReportWords } from "../i18n/report";
import { ago } from "../lib/format";
import { useRevising } from "../report/revising";
import { Button, IconButton } from "../ui/Button";
import { ConfirmDelete } from "../ui/ConfirmDelete";

const COMMENTS = "/api/roundtable-drafts/{draft_id}/comments";
const AT_FIRST = 3;
const POLL_MS = 15_000;

function useComments(draftId: string) {
  const queryFn = () => ok(api.GET(COMMENTS, ofDraft(draftId)));
  return useQuery({ queryKey: ["comments", draftId], queryFn, refetchInterval: POLL_MS }).data ?? [];
}

/** They stand below the report, which is often below the screen. */
export function ToComments({ draftId }: { draftId: string }) {
  const words = useReportWords();
  const count = useComments(draftId).length;
  const goThere = () => document.getElementById("comments")?.scrollIntoView({ block: "center" });
  return (
    count > 0 && (
      <Button look="quiet" icon={MessageSquare} className="text-accent!" onClick={goThere}>
        {words.commentCount(count)}
      </Button>
    )
  );
}

export function Comments({ draftId, isBusy }: { draftId: string; isBusy: boolean }) {
  const words = useReportWords();
  const { common, locale } = useWords();
  const [showsAll, setShowsAll] = useState(false);
  const [doomed, setDoomed] = useState<Comment>();
  const revising = useRevising(draftId);
  const comments = useComments(draftId);
  async function remove({ id }: Comment) {
    await ok(api.DELETE(`${COMMENTS}/{comment_id}`, { params: { path: { draft_id: draftId, comment_id: id } } }));
    await refresh("comments");
  }
  if (!comments.length) return null;
  return (
    <section id="comments" aria-label={words.comments} className="space-y-2 pt-2">
      <h2 className="eyebrow">{words.comments}</h2>
      <ul className="card divide-y">
        {comments.slice(0, showsAll ? undefined : AT_FIRST).map((comment) => (
          <li key={comment.id} className="py-2 pr-2 pl-4">
            <div className="flex flex-wrap items-center gap-x-2 text-sm">
              <bdi className="min-w-0 font-medium">{comment.name}</bdi>
              <span className="mr-auto text-muted">
                {`${words.numbered(comment.revision)} · ${ago(comment.createdAt, locale, common.justNow)}`}
              </span>
              <Button
                look="quiet"
                icon={Users}
                title={words.toTableHint}
                disabled={isBusy || revising.isPending}
                onClick={() => revising.mutate({ commentId: comment.id })}
              >
                {words.toTable}
              </Button>
              <IconButton icon={Trash2} label={words.deleteComment} onClick={() => setDoomed(comment)} />
            </div>
            <p className="overflow-clip whitespace-pre-wrap pr-2 pb-1.5 wrap-anywhere">{comment.content}</p>
          </li>
        ))}
      </ul>
      {!showsAll && comments.length > AT_FIRST && (
        <Button look="quiet" onClick={() => setShowsAll(true)}>
          {words.allComments(comments.length)}
        </Button>
      )}
      {doomed && (
        <ConfirmDelete title={words.deleteComment} remove={() => remove(doomed)} onClose={() => setDoomed(undefined)}>
          {words.deleteCommentBody}
        </ConfirmDelete>
      )}
    </section>
  );
}
