import { useEffect, useRef, useState } from "react";
import { useRecentDrafts } from "../api/queries";
import { type DraftSummary, isHeld } from "../api/types";
import { useWords } from "../i18n";
import type { Words } from "../i18n/words";
import { createStore } from "../lib/store";

type News = keyof Words["attention"];

const subject = createStore("");

export function usePageTitle(title: string) {
  useEffect(() => {
    subject.set(title);
    return () => subject.set("");
  }, [title]);
}

/** Keeps the tab's title, and puts in front of it what happened while the tab was hidden. */
export function useTabTitle() {
  const { product, attention } = useWords();
  const news = useNewsWhileHidden();
  const page = subject.use();
  useEffect(() => {
    document.title = [news && `● ${attention[news]}`, page, product].filter(Boolean).join(" · ");
    return () => {
      document.title = product; // The session has ended, and the title would still name a draft.
    };
  }, [news, page, product, attention]);
}

function useNewsWhileHidden(): News | undefined {
  const drafts = useRecentDrafts().data;
  const seen = useRef(new Map<string, News | undefined>());
  const [news, setNews] = useState<News>();
  useEffect(() => {
    if (!drafts) return;
    const unseen = drafts
      .filter(({ id }) => seen.current.has(id))
      .filter((draft) => seen.current.get(draft.id) !== newsOf(draft));
    const kinds = unseen.map(newsOf);
    setNews(document.hidden ? (kinds.find((kind) => kind === "question") ?? kinds.find(Boolean)) : undefined);
    const look = () => {
      if (!document.hidden) setNews(undefined);
      for (const draft of drafts) {
        const isOld = document.hidden && seen.current.has(draft.id) && newsOf(draft);
        if (!isOld) seen.current.set(draft.id, newsOf(draft));
      }
    };
    look();
    document.addEventListener("visibilitychange", look);
    return () => document.removeEventListener("visibilitychange", look);
  }, [drafts]);
  return news;
}

function newsOf(draft: DraftSummary): News | undefined {
  if (draft.status === "awaiting_input") return isHeld(draft) ? "held" : "question";
  return draft.status === "done" || draft.status === "error" ? draft.status : undefined;
}
