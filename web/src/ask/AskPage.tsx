import { Trash2 } from "lucide-react";
import { useState } from "react";
import { Link } from "wouter";
import type { Thread } from "../api/types";
import { threadPath } from "../app/paths";
import { usePageTitle } from "../app/title";
import { useWords } from "../i18n";
import { ago } from "../lib/format";
import { StatusLine } from "../live/StatusLine";
import { SmallModelNotice } from "../seats/SmallModelNotice";
import { Button, IconButton } from "../ui/Button";
import { ConfirmDelete } from "../ui/ConfirmDelete";
import { ErrorNotice } from "../ui/Notice";
import { QuestionBox } from "./QuestionBox";
import { ThreadView } from "./ThreadView";
import { deleteThread, useThreads } from "./threads";

const PAGE = 20;
const MOST = 1000;

export default function AskPage({ threadId }: { threadId?: string }) {
  return threadId ? <ThreadView key={threadId} threadId={threadId} /> : <NewQuestion />;
}

function NewQuestion() {
  const words = useWords().ask;
  usePageTitle(words.title);
  return (
    <div className="mx-auto w-full max-w-3xl space-y-6 px-4 pb-16">
      <div className="pt-[6vh] text-center sm:pt-[12vh]">
        <h1 className="font-semibold text-[1.7rem] leading-tight tracking-tight sm:text-4xl">{words.title}</h1>
        <p className="mx-auto mt-3 max-w-2xl text-pretty text-muted">{words.lead}</p>
      </div>
      <QuestionBox />
      <SmallModelNotice />
      <EarlierThreads />
    </div>
  );
}

function EarlierThreads() {
  const { ask, common, history, locale } = useWords();
  const [limit, setLimit] = useState(PAGE);
  const [doomed, setDoomed] = useState<Thread>();
  const { data: threads, error } = useThreads(limit);
  const titleOf = (thread: Thread) => thread.title || history.untitled;
  // What was asked of a table stands under its report.
  const own = threads?.filter(({ metadata }) => !metadata.job_id) ?? [];
  if (!threads || (!own.length && threads.length < limit)) return <ErrorNotice error={error} />;
  return (
    <section className="space-y-2 pt-4">
      <h2 className="eyebrow">{ask.earlier}</h2>
      <ul className="card divide-y">
        {own.map((thread) => (
          <li key={thread.thread_id} className="flex items-center gap-2 pr-2">
            <Link
              href={threadPath(thread.thread_id)}
              className="min-w-0 flex-1 truncate rounded-xl py-3 pl-4 hover:text-accent"
            >
              {titleOf(thread)}
            </Link>
            <span className="flex flex-none items-center gap-3 text-[13px] text-muted max-sm:[&>:nth-child(2)]:hidden">
              <Unanswered thread={thread} />
              <span>{ago(thread.updated_at, locale, common.justNow)}</span>
            </span>
            <IconButton icon={Trash2} label={common.deleteOf(titleOf(thread))} onClick={() => setDoomed(thread)} />
          </li>
        ))}
      </ul>
      {threads.length === limit && limit < MOST && (
        <Button look="quiet" className="w-full" onClick={() => setLimit(limit + PAGE)}>
          {history.more}
        </Button>
      )}
      {doomed && (
        <ConfirmDelete
          title={ask.deleteTitle}
          remove={() => deleteThread(doomed.thread_id)}
          onClose={() => setDoomed(undefined)}
        >
          {ask.deleteBody(titleOf(doomed))}
        </ConfirmDelete>
      )}
    </section>
  );
}

function Unanswered({ thread: { status, values } }: { thread: Thread }) {
  if (values.messages.at(-1)?.type !== "human") return null;
  return (
    <StatusLine status={status === "busy" ? "running" : status === "error" ? "error" : "cancelled"} phase={null} />
  );
}
