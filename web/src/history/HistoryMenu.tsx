import * as Popover from "@radix-ui/react-popover";
import { ChevronDown, History, Search } from "lucide-react";
import { type KeyboardEvent, useDeferredValue, useEffect, useState } from "react";
import { useLocation } from "wouter";
import { api, ofDraft, ok } from "../api/client";
import { refresh, useDraftSearch, useRecentDrafts } from "../api/queries";
import { type DraftSummary, isLive } from "../api/types";
import { draftPath } from "../app/paths";
import { openChain } from "../chain/ChainDialog";
import { stepReached } from "../draft/Stepper";
import { useWords } from "../i18n";
import { DraftEditor } from "../intent/DraftEditor";
import { chosenSample, Samples } from "../intent/Samples";
import { isComposing } from "../lib/keys";
import { Button } from "../ui/Button";
import { ConfirmDelete } from "../ui/ConfirmDelete";
import { Awaited, ErrorNotice } from "../ui/Notice";
import { HistoryEntry } from "./HistoryEntry";
import { unsavedRename } from "./Renaming";

const PAGE = 30;
const MOST = 990;

const isInFrame = () => document.activeElement instanceof HTMLIFrameElement;

export function HistoryMenu() {
  const { history } = useWords();
  const [location, navigate] = useLocation();
  const [isOpen, setOpen] = useState(false);
  const [doomed, setDoomed] = useState<DraftSummary>();
  const live = useRecentDrafts().data?.filter((draft) => isLive(draft.status)) ?? [];
  const isWaitedFor = live.some((draft) => draft.status === "awaiting_input");

  // A click in the report's frame sends this page no event, but takes its focus.
  useEffect(() => {
    const closeIfInFrame = () => setTimeout(() => isInFrame() && setOpen(false));
    addEventListener("blur", closeIfInFrame);
    return () => removeEventListener("blur", closeIfInFrame);
  }, []);

  /** Focus goes back to the button first, so that a dialog can return it there. */
  function leaveFor(action: () => void) {
    document.getElementById("history-button")?.focus();
    setOpen(false);
    action();
  }
  function open(draft: DraftSummary) {
    if (draft.jobId && isLive(draft.status)) openChain({ draftId: draft.id, jobId: draft.jobId, title: draft.title });
    else navigate(draftPath(draft.id, stepReached(draft)));
  }
  async function remove({ id }: DraftSummary) {
    await ok(api.DELETE("/api/roundtable-drafts/{draft_id}", ofDraft(id)));
    DraftEditor.discard(id);
    unsavedRename(id).forget();
    if (location.startsWith(`/drafts/${id}`)) navigate("/");
    await refresh("drafts");
  }
  return (
    <Popover.Root open={isOpen} onOpenChange={setOpen}>
      <Popover.Trigger asChild>
        <Button id="history-button" look="quiet" icon={History} className="relative max-sm:px-2.5">
          <span className="max-sm:sr-only">{history.title}</span>
          <ChevronDown size={14} className="max-sm:hidden" />
          {live.length > 0 && (
            <span
              className={`absolute top-1.5 left-5 size-2 rounded-full ring-2 ring-paper sm:left-6 ${isWaitedFor ? "bg-warn-dot" : "bg-accent"}`}
            />
          )}
        </Button>
      </Popover.Trigger>
      <Popover.Portal>
        <Popover.Content
          aria-label={history.title}
          align="end"
          sideOffset={8}
          collisionPadding={8}
          onCloseAutoFocus={(event) =>
            (isInFrame() || document.querySelector("[role=dialog]")) && event.preventDefault()
          }
          onEscapeKeyDown={(event) =>
            (isComposing(event) || (event.target as Element).matches("[data-renaming]")) && event.preventDefault()
          }
          className="z-40 flex max-h-[min(36rem,var(--radix-popover-content-available-height))] w-[min(28rem,100vw-1rem)] animate-rise flex-col rounded-2xl border bg-card shadow-float outline-none"
        >
          <Entries
            onOpen={(draft) => leaveFor(() => open(draft))}
            onDelete={(draft) => leaveFor(() => setDoomed(draft))}
            onSample={(sample) =>
              leaveFor(() => {
                navigate("/");
                chosenSample.set(sample);
              })
            }
          />
        </Popover.Content>
      </Popover.Portal>
      {doomed && (
        <ConfirmDelete title={history.deleteTitle} remove={() => remove(doomed)} onClose={() => setDoomed(undefined)}>
          {history.deleteBody(doomed.title || history.untitled)} {isLive(doomed.status) && history.deleteLive}
        </ConfirmDelete>
      )}
    </Popover.Root>
  );
}

interface EntriesProps {
  onOpen: (draft: DraftSummary) => void;
  onDelete: (draft: DraftSummary) => void;
  onSample: (intent: string) => void;
}

function Entries({ onOpen, onDelete, onSample }: EntriesProps) {
  const { history } = useWords();
  const [search, setSearch] = useState("");
  const [limit, setLimit] = useState(PAGE);
  const query = useDraftSearch(useDeferredValue(search), limit);
  const drafts = query.data;
  return (
    // biome-ignore lint/a11y/noStaticElementInteractions: it only passes focus between the controls inside it.
    <div onKeyDown={moveByArrows} className="flex min-h-0 flex-col">
      <div className="flex items-center gap-2.5 border-b px-4">
        <Search size={16} className="text-muted" />
        <input
          data-stop
          type="search"
          maxLength={200}
          aria-label={history.search}
          placeholder={history.search}
          value={search}
          onChange={(event) => setSearch(event.target.value)}
          className="h-12 min-w-0 flex-1 text-base outline-none sm:text-[15px]"
        />
      </div>
      <div className="overflow-y-auto p-1.5">
        {drafts ? <ErrorNotice error={query.error} /> : <Awaited query={query} />}
        <ul>
          {drafts?.map((draft) => (
            <HistoryEntry key={draft.id} draft={draft} onOpen={() => onOpen(draft)} onDelete={() => onDelete(draft)} />
          ))}
        </ul>
        {drafts?.length === 0 && (
          <p className="px-3 py-3 text-muted text-sm">{search ? history.noMatch : history.empty}</p>
        )}
        {drafts?.length === 0 && !search && <Samples onChoose={onSample} />}
        {drafts?.length === limit && limit < MOST && (
          <Button look="quiet" className="w-full" onClick={() => setLimit(limit + PAGE)}>
            {history.more}
          </Button>
        )}
      </div>
    </div>
  );
}

function moveByArrows(event: KeyboardEvent<HTMLElement>) {
  const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  const stops = [...event.currentTarget.querySelectorAll<HTMLElement>("[data-stop]")];
  const at = stops.indexOf(event.target as HTMLElement);
  if (!step || at < 0 || isComposing(event.nativeEvent)) return;
  event.preventDefault();
  stops[at + step]?.focus();
}
