import clsx from "clsx";
import { Workflow } from "lucide-react";
import type { Job } from "../api/types";
import { PrefectLink } from "../app/PrefectLink";
import { openChain } from "../chain/ChainDialog";
import { useWords } from "../i18n";
import { hasClosed, proposing, standingInWords, standingPositions } from "../live/stances";
import type { Talk } from "../live/talk";
import { Avatar } from "../seats/Avatar";
import { Button, IconButton } from "../ui/Button";
import type { Cast } from "./cast";
import { Spending } from "./Spending";
import { StanceBadge } from "./TurnView";

/** Beside the talk where there is room, and else a strip above it. */
export function Standing({ talk, job, cast, title }: { talk: Talk; job: Job; cast: Cast; title: string }) {
  const { table, vote } = useWords();
  const positions = standingPositions(talk);
  const proposal = hasClosed(talk) ? undefined : proposing(talk.bubbles)?.ledger?.proposal;
  const showChain = () => openChain({ draftId: job.draftId, jobId: job.id, title });
  return (
    <aside
      aria-label={table.standing}
      className="sticky top-[var(--bars,3.5rem)] z-20 min-w-0 @table:self-start @max-table:-mx-4 @max-table:border-b @max-table:bg-paper @max-table:px-4 @max-table:py-2 sm:@max-table:-mx-6 sm:@max-table:px-6 @table:top-20 @table:order-last @table:flex @table:max-h-[calc(100dvh-6rem)] @table:flex-col @table:rounded-2xl @table:border @table:bg-card @table:p-5 @table:shadow-card"
    >
      <div className="flex items-center gap-x-3 @max-table:text-sm @table:flex-wrap">
        <p className="flex min-w-0 flex-1 items-baseline gap-x-2 @table:basis-full @table:flex-col">
          <span className="eyebrow whitespace-nowrap">{hasClosed(talk) ? vote.title : vote.stances}</span>
          <span className="font-semibold @table:text-lg @table:leading-snug">{standingInWords(talk, vote)}</span>
        </p>
        <p className="whitespace-nowrap text-muted text-sm tabular-nums">{table.cycle(talk.cycle, job.maxCycles)}</p>
        <IconButton icon={Workflow} label={table.chain} onClick={showChain} className="-mr-2 @table:hidden" />
      </div>
      {proposal && (
        <section
          aria-label={vote.proposal}
          tabIndex={0}
          className="my-1.5 flex-none overflow-y-auto rounded-lg bg-accent-soft px-2.5 py-1.5 text-sm @max-table:max-h-14 @table:mt-3 @table:mb-0 @table:max-h-48"
        >
          <span className="mr-2 font-medium text-accent">{vote.interim}</span>
          {proposal}
        </section>
      )}
      <div
        tabIndex={0}
        className="-m-1 flex gap-x-4 overflow-auto whitespace-nowrap p-1 @max-table:mt-0 @max-table:items-center @table:mt-4 @table:flex-col"
      >
        <ul className="flex gap-x-4 gap-y-3 @table:flex-col">
          {talk.nodes.map(({ agentId, name, lastSpokeCycle }) => {
            const position = positions.get(agentId);
            const isSpeaking = talk.activeAgentId === agentId;
            return (
              <li key={agentId} title={position?.reason} className="flex items-center gap-2 text-sm @table:gap-2.5">
                <Avatar {...cast(agentId)} size={26} lit={isSpeaking} />
                <span className={clsx("max-w-40 truncate @table:flex-1", isSpeaking && "font-semibold")}>{name}</span>
                <span className="ml-auto flex text-muted text-xs">
                  {position && !isSpeaking ? (
                    <StanceBadge stance={position.stance} />
                  ) : (
                    <span className="@max-table:sr-only">
                      {isSpeaking ? table.speaking : lastSpokeCycle ? table.noPosition : table.notHeard}
                    </span>
                  )}
                </span>
              </li>
            );
          })}
        </ul>
      </div>
      <Spending job={job} cast={cast} />
      <Button icon={Workflow} onClick={showChain} className="mt-4 @max-table:hidden">
        {table.chain}
      </Button>
      <div className="mt-1 grid empty:hidden @max-table:hidden">
        <PrefectLink jobId={job.id} />
      </div>
    </aside>
  );
}
