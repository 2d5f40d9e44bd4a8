import { useEffect, useMemo } from "react";
import { refresh } from "../api/queries";
import { queryClient } from "../api/queryClient";
import { Feed } from "./feed";
import type { Talk } from "./talk";

const HANDOVER_MS = 5000;

export function useTalk(jobId: string): Talk {
  const feed = useMemo(() => new Feed(jobId), [jobId]);
  const talk = feed.talk.use();
  useEffect(() => {
    const leaving = new AbortController();
    void feed.follow(leaving.signal);
    return () => {
      // Step 3 opens a stream of its own. In a gap between the two, the user would be sent a notice of what they see.
      if (location.pathname.endsWith("/3")) setTimeout(() => leaving.abort(), HANDOVER_MS);
      else leaving.abort();
    };
  }, [feed]);

  // What no event carries, such as the cost, is read again whenever an event suggests that it has changed.
  const { status, phase, connection, bubbles } = talk;
  useEffect(() => {
    if (status && connection !== "lost") void refresh("draft", "drafts");
  }, [status, connection]);
  useEffect(() => {
    if (phase === "report_drawing") void refresh("draft");
  }, [phase]);
  useEffect(() => {
    if (status && phase && bubbles && connection !== "lost") void refresh("job");
  }, [status, phase, bubbles, connection]);
  const lastChange = bubbles.findLast((bubble) => bubble.worksheet)?.turn;
  useEffect(() => {
    if (!lastChange || connection === "lost") return;
    // A first reading that is still under way would otherwise be taken for the new one.
    void queryClient.cancelQueries({ queryKey: ["worksheet"] }).then(() => refresh("worksheet"));
  }, [lastChange, connection]);
  return talk;
}
