import clsx from "clsx";
import { CornerDownRight, GitFork } from "lucide-react";
import { memo, type ReactNode } from "react";
import type { Attachment, Bubble, Position } from "../api/types";
import { useWords } from "../i18n";
import { Avatar } from "../seats/Avatar";
import { LOOKS, type Look, tint } from "../seats/looks";
import { Citable, Citing } from "../sources/citations";
import { DocumentList, FileList, SourceList } from "../sources/Evidence";
import { Button } from "../ui/Button";
import { Folded } from "../ui/Folded";
import { GrowingMarkdown, Markdown } from "../ui/Markdown";
import { Badge, Notice, type Tone } from "../ui/Notice";
import { TurnChange } from "../worksheet/TurnChange";
import type { Cast } from "./cast";
import { LedgerView } from "./LedgerView";

const STANCE_TONES: Record<Position["stance"], Tone> = { agree: "good", reserve: "warn", object: "bad" };

export function StanceBadge({ stance }: Pick<Position, "stance">) {
  return <Badge tone={STANCE_TONES[stance]}>{useWords().stance[stance]}</Badge>;
}

interface FinishedProps {
  bubble: Bubble;
  cast: Cast;
  onFork?: (after: Bubble) => void;
}

export const FinishedTurn = memo(function FinishedTurn({ bubble, cast, onFork }: FinishedProps) {
  const { table, fork } = useWords();
  const action = onFork && (
    <Button
      look="quiet"
      icon={GitFork}
      aria-label={fork.from(bubble.turn)}
      title={fork.from(bubble.turn)}
      onClick={() => onFork(bubble)}
      className="-my-1 ml-auto px-2.5! font-normal!"
    >
      {bubble.role !== "user" && fork.fork}
    </Button>
  );
  if (bubble.role === "user") {
    return (
      <div className="flex items-center gap-1 *:last:ml-0">
        {action ?? <span className="ml-auto" />}
        <UserWords text={bubble.content} turn={bubble.turn} documents={bubble.documents} comment={bubble.comment} />
      </div>
    );
  }
  const jobId = /^([\w-]+)-\d+$/.exec(bubble.id)?.[1];
  const look = bubble.role === "leader" ? LOOKS.leader : cast(bubble.agentId);
  return (
    <Turn look={look} name={bubble.name} task={bubble.task} turn={bubble.turn} action={action}>
      {bubble.reasoning && (
        <Folded label={table.reasoning}>
          <p className="whitespace-pre-wrap">{bubble.reasoning}</p>
        </Folded>
      )}
      <Citable value={bubble.sources ?? []}>
        <Markdown text={bubble.content} corrections={bubble.corrections} />
      </Citable>
      {bubble.worksheet && <TurnChange change={bubble.worksheet} />}
      <SourceList sources={bubble.sources ?? []} />
      {jobId && <FileList folder={`/api/roundtable-jobs/${jobId}/files`} paths={bubble.files ?? []} />}
      {bubble.dispatches && (
        <p className="flex flex-wrap items-center gap-x-3 gap-y-1 text-[13px]">
          <CornerDownRight size={14} className="text-muted" />
          {[...new Set(bubble.dispatches.map(({ agentId }) => agentId))].map((agentId) => (
            <span key={agentId} className="flex min-w-0 items-center gap-1.5 text-muted">
              <Avatar {...cast(agentId)} size={20} />
              <span className="truncate">{cast(agentId).name}</span>
            </span>
          ))}
        </p>
      )}
      {bubble.ledger && (
        <div className="border-t pt-2.5 has-[ul:empty]:hidden">
          <Citable value={bubble.sources ?? []}>
            <LedgerView ledger={bubble.ledger} />
          </Citable>
        </div>
      )}
      {bubble.fallbackModel && <Notice>{table.byFallback(bubble.fallbackModel)}</Notice>}
      {bubble.truncated && <Notice tone="warn">{table.truncated}</Notice>}
      {bubble.position && (
        <p className="flex items-baseline gap-2 border-t pt-2.5 text-muted text-sm">
          <StanceBadge stance={bubble.position.stance} />
          <span className="min-w-0">
            <Citable value={bubble.sources ?? []}>
              <Citing text={bubble.position.reason} />
            </Citable>
          </span>
        </p>
      )}
    </Turn>
  );
});

export function TurnInProgress({ text, ...speaker }: { look: Look; name: string; task?: string; text: string }) {
  const { table } = useWords();
  return (
    <Turn {...speaker}>{text ? <GrowingMarkdown text={text} /> : <p className="text-muted">{table.thinking}</p>}</Turn>
  );
}

export function UserWords({
  text,
  turn,
  documents,
  comment,
}: {
  text: string;
  turn?: number;
  documents?: readonly Attachment[] | null;
  comment?: Bubble["comment"];
}) {
  const { table } = useWords();
  return (
    <article data-turn={turn} aria-label={table.you} className="ml-auto w-fit max-w-[85%]">
      <p
        className={clsx(
          "whitespace-pre-wrap rounded-2xl rounded-br-md px-4 py-2.5",
          turn ? "bg-accent text-on-accent" : "bg-accent-soft",
        )}
      >
        {text}
      </p>
      {comment && (
        <figure className="mt-1.5 rounded-xl border border-edge border-dashed bg-card px-4 py-2.5">
          <figcaption className="eyebrow">{table.byGuest(comment.name)}</figcaption>
          <blockquote className="whitespace-pre-wrap">{comment.content}</blockquote>
        </figure>
      )}
      <DocumentList documents={documents} />
      {!turn && <p className="mt-1 text-right text-muted text-xs">{table.unread}</p>}
    </article>
  );
}

interface TurnProps {
  look: Look;
  name: string;
  task?: string | null;
  /** A turn has no number while it is being spoken. */
  turn?: number;
  action?: ReactNode;
  children: ReactNode;
}

export function Turn({ look, name, task, turn, action, children }: TurnProps) {
  const { table } = useWords();
  const isLive = turn === undefined;
  return (
    <article data-turn={turn} aria-busy={isLive} aria-label={name} className="seat" style={tint(look)}>
      <div className="mb-2 flex items-center gap-2.5">
        <Avatar {...look} size={30} lit={isLive} />
        <span className="truncate font-semibold text-(--seat)">{name}</span>
        {isLive && <span className="size-1.5 flex-none animate-breathe rounded-full bg-(--seat)" />}
        {action}
      </div>
      <div className={clsx("card space-y-2.5 rounded-tl-md px-4 py-3.5 sm:ml-10 sm:px-5", isLive && "border-(--seat)")}>
        {task && (
          <p className="rounded-lg bg-(--seat-soft) px-3 py-1.5 text-sm">
            <span className="mr-2 font-medium text-(--seat)">{table.task}</span>
            {task}
          </p>
        )}
        {children}
      </div>
    </article>
  );
}
