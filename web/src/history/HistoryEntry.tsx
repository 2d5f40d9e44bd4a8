import { Pencil, Trash2 } from "lucide-react";
import { useRef, useState } from "react";
import { flushSync } from "react-dom";
import type { DraftSummary } from "../api/types";
import { useWords } from "../i18n";
import { ago } from "../lib/format";
import { StatusLine } from "../live/StatusLine";
import { IconButton } from "../ui/Button";
import { Renaming, unsavedRename } from "./Renaming";

export function HistoryEntry({
  draft,
  onOpen,
  onDelete,
}: {
  draft: DraftSummary;
  onOpen: () => void;
  onDelete: () => void;
}) {
  const { history, common, locale, status } = useWords();
  const [isRenaming, setRenaming] = useState(() => Boolean(unsavedRename(draft.id).get()));
  const entry = useRef<HTMLButtonElement>(null);
  const title = draft.title || history.untitled;
  const shown = draft.status ?? (draft.furthestStep === 3 ? "done" : null);
  function endRenaming() {
    flushSync(() => setRenaming(false));
    entry.current?.focus();
  }
  if (isRenaming) return <Renaming draft={draft} onEnd={endRenaming} />;
  return (
    <li className="group flex items-center rounded-xl pr-1 focus-within:bg-paper hover:bg-paper">
      <button
        ref={entry}
        data-stop
        type="button"
        onClick={onOpen}
        className="min-w-0 flex-1 rounded-xl px-3 py-2 text-left -outline-offset-2"
      >
        <span className="block truncate font-medium">{title}</span>
        <span className="flex items-center gap-2.5 text-[13px] text-muted">
          {shown && shown !== "cancelled" ? (
            <StatusLine status={shown} phase={draft.phase} />
          ) : (
            status.step(draft.furthestStep)
          )}
          {shown === "cancelled" && <span>{status.cancelled}</span>}
          <time dateTime={draft.updatedAt}>{ago(draft.updatedAt, locale, common.justNow)}</time>
        </span>
      </button>
      <div className="flex group-focus-within:opacity-100 group-hover:opacity-100 pointer-fine:opacity-0">
        <IconButton icon={Pencil} label={history.rename(title)} onClick={() => setRenaming(true)} />
        <IconButton icon={Trash2} label={common.deleteOf(title)} onClick={onDelete} />
      </div>
    </li>
  );
}
