import { useQuery } from "@tanstack/react-query";
import { Fragment } from "react";
import { api, ok } from "../api/client";
import type { Job } from "../api/types";
import { AnswerInProgress } from "../ask/AnswerView";
import { about, textOf } from "../ask/answers";
import { asShown, attachedTo } from "../ask/exchanges";
import { WhyUnanswered } from "../ask/ThreadView";
import { useThread } from "../ask/threads";
import { useWords } from "../i18n";
import { LOOKS, type Look } from "../seats/looks";
import { Citable } from "../sources/citations";
import { SourceList } from "../sources/Evidence";
import type { Cast } from "../table/cast";
import { Turn, UserWords } from "../table/TurnView";
import { Markdown } from "../ui/Markdown";
import { Notice } from "../ui/Notice";

/** Each agent's questions and answers stand together, and those of the one who was asked last come last. */
export function Exchanges({ job, cast }: { job: Job; cast: Cast }) {
  const { table } = useWords();
  const ids = Object.values(job.threadIds);
  const asked = useQuery({
    queryKey: ["threads", "asked", ids],
    queryFn: () =>
      ok(
        api.POST("/api/threads/search", { body: { ids, limit: ids.length, sort_by: "updated_at", sort_order: "asc" } }),
      ),
  });
  return asked.data?.map(({ thread_id: id, metadata }) => {
    const agentId = String(metadata.agent_id);
    const speaker = agentId === job.coordinatorName ? { ...LOOKS.leader, name: table.leader } : cast(agentId);
    return <Conversation key={id} threadId={id} speaker={speaker} />;
  });
}

function Conversation({ threadId, speaker }: { threadId: string; speaker: Look & { name: string } }) {
  const { table } = useWords();
  const { values, runs = [], status } = useThread(threadId).data ?? {};
  // The thread begins with the intent and the talk.
  const own = values?.messages.slice(1).filter((message) => !message.additional_kwargs.turn) ?? [];
  const [run] = runs;
  return (
    <section aria-label={speaker.name} className="space-y-4 py-3">
      {asShown(own, runs).map(({ message, brokenOff }, index) => {
        const { sources, corrections, truncated } = about(message);
        return message.type === "ai" ? (
          <Turn key={message.id} look={speaker} name={speaker.name} turn={index + 1}>
            <Citable value={sources}>
              <Markdown text={textOf(message)} corrections={corrections} />
            </Citable>
            {truncated && <Notice tone="warn">{table.truncated}</Notice>}
            <SourceList sources={sources} />
          </Turn>
        ) : (
          <Fragment key={message.id}>
            <UserWords text={message.content} turn={index + 1} documents={attachedTo(message)} />
            {brokenOff && <WhyUnanswered run={brokenOff} />}
          </Fragment>
        );
      })}
      {status === "busy" && (run?.status === "pending" || run?.status === "running") && (
        <AnswerInProgress key={run.run_id} threadId={threadId} run={run} isRouted={false} />
      )}
    </section>
  );
}
