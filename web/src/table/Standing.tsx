import clsx from "clsx";
import { Workflow } from "lucide-react";
import type { Job } from "../api/types";
import { openChain } from "../chain/ChainDialog";
import { useWords } from "../i18n";
import type { Talk } from "../live/talk";
import { Avatar } from "../seats/Avatar";
import { Button, IconButton } from "../ui/Button";
import type { Cast } from "./cast";
import { Spending } from "./Spending";
import { StanceBadge } from "./TurnView";

/** Beside the talk on a wide screen, and a strip above it on a narrow one. */
export function Standing({ talk, job, cast, title }: { talk: Talk; job: Job; cast: Cast; title: string }) {
  const { table } = useWords();
  const showChain = () => openChain({ draftId: job.draftId, jobId: job.id, title });
  return (
    <aside
      aria-label={table.standing}
      className="sticky top-14 z-20 min-w-0 lg:self-start max-lg:-mx-4 max-lg:border-b max-lg:bg-paper max-lg:px-4 max-lg:py-2 sm:max-lg:-mx-6 sm:max-lg:px-6 lg:top-20 lg:order-last lg:flex lg:max-h-[calc(100dvh-6rem)] lg:flex-col lg:rounded-2xl lg:border lg:bg-card lg:p-5 lg:shadow-card"
    >
      <div className="flex items-center gap-x-3 max-lg:text-sm lg:flex-wrap">
        <p className="flex items-baseline gap-2 whitespace-nowrap lg:flex-1 lg:flex-col lg:gap-0">
          <span className="eyebrow">{table.consensus}</span>
          <span className="font-semibold tabular-nums lg:text-3xl lg:leading-tight">{talk.consensus}%</span>
        </p>
        <div
          aria-hidden
          className="h-1.5 flex-1 overflow-hidden rounded-full bg-well lg:order-last lg:mt-2 lg:basis-full"
        >
          <div
            className="h-full rounded-full bg-accent transition-[width] duration-500"
            style={{ width: `${talk.consensus}%` }}
          />
        </div>
        <p className="whitespace-nowrap text-muted text-sm tabular-nums lg:self-end lg:pb-1">
          {table.cycle(talk.cycle, job.maxCycles)}
        </p>
        <IconButton icon={Workflow} label={table.chain} onClick={showChain} className="-mr-2 lg:hidden" />
      </div>
      <div
        tabIndex={0}
        className="-m-1 flex gap-x-4 overflow-auto whitespace-nowrap p-1 max-lg:mt-0 max-lg:items-center lg:mt-4 lg:flex-col"
      >
        <ul className="flex gap-x-4 gap-y-3 lg:flex-col">
          {talk.nodes.map(({ agentId, name, lastSpokeCycle }) => {
            const position = talk.bubbles.findLast((bubble) => bubble.agentId === agentId && bubble.position)?.position;
            const isSpeaking = talk.activeAgentId === agentId;
            return (
              <li key={agentId} title={position?.reason} className="flex items-center gap-2 text-sm lg:gap-2.5">
                <Avatar {...cast(agentId)} size={26} lit={isSpeaking} />
                <span className={clsx("max-w-40 truncate lg:flex-1", isSpeaking && "font-semibold")}>{name}</span>
                <span className="ml-auto flex text-muted text-xs">
                  {position && !isSpeaking ? (
                    <StanceBadge stance={position.stance} />
                  ) : (
                    <span className="max-lg:sr-only">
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
      <Button icon={Workflow} onClick={showChain} className="mt-4 max-lg:hidden">
        {table.chain}
      </Button>
    </aside>
  );
}
