/** The browser's own notifications, for as long as the app is open in some tab. */
import { useQuery } from "@tanstack/react-query";
import { useEffect } from "react";
import { navigate } from "wouter/use-browser-location";
import { api, ok } from "../api/client";
import { refresh, useSession } from "../api/queries";
import { createStore, whereStorageIsAllowed } from "../lib/store";

const POLL_MS = 10_000;
const AT_ONCE = 3;

/** A page served without TLS has none. */
export const permission = createStore(isSecureContext && "Notification" in window ? Notification.permission : "none");

export async function askToNotify() {
  if (permission.get() === "default") permission.set(await Notification.requestPermission());
}

export function useNotifications() {
  const key = `roundtable.told.${useSession().data?.userId}`;
  const { data: notices } = useQuery({
    queryKey: ["notices"],
    queryFn: () => ok(api.GET("/api/notices")),
    enabled: permission.use() === "granted",
    refetchInterval: POLL_MS,
    refetchIntervalInBackground: true,
  });
  useEffect(() => {
    if (!notices) return;
    // All tabs share the mark. With none yet, what has already happened is no news.
    const told = whereStorageIsAllowed(() => localStorage.getItem(key));
    whereStorageIsAllowed(() => localStorage.setItem(key, `${Date.parse(notices[0]?.createdAt ?? "") || 0}`));
    const news = notices.filter(({ createdAt }) => told && Date.parse(createdAt) > Number(told));
    if (news.length) void refresh("drafts", "comments");
    for (const { id, title, text, page } of news.slice(0, AT_ONCE)) show(title, { body: text, tag: id }, page);
  }, [notices, key]);
}

function show(title: string, options: NotificationOptions, page: string) {
  try {
    new Notification(title, options).onclick = () => {
      focus();
      navigate(page);
    };
  } catch {
    permission.set("none"); // A phone allows them from a service worker alone.
  }
}
