import { useEffect, useSyncExternalStore } from "react";
import { recheckSession } from "../api/queryClient";
import { forgetTyped } from "../lib/store";

// The browser notes who is signed in, and each tab notes whose things it holds. A tab whose note differs is wiped.
// Notes rather than messages, so that a tab that was closed or asleep at the time finds out as well.
const KEY = "roundtable.owner";

const listeners = new Set<() => void>();
let ofTab = read(() => sessionStorage);

/** After a sign-out. A session that merely expired leaves the notes, so the same user finds their text again. */
export function disownTabs() {
  write(() => localStorage, null);
  ofTab ??= "signed out";
  announce();
}

/** False while this tab holds another's things, and must show none of them. It then starts afresh. */
export function useIsOwnTab(userId: string | undefined): boolean {
  const isForeign = useSyncExternalStore(subscribe, () => ofTab !== null && ofTab !== read(() => localStorage));
  const isOwn = !isForeign && (!userId || !ofTab || userOf(ofTab) === userId);
  useEffect(() => {
    if (userId && !isForeign) claim(userId);
  }, [userId, isForeign]);
  useEffect(() => {
    if (!isOwn) forgetTab();
  }, [isOwn]);
  return isOwn;
}

export function forgetTab() {
  forgetTyped();
  write(() => sessionStorage, null);
  location.replace("/"); // A fresh page has no title, dialog or cached answer of the last user's.
}

function claim(userId: string) {
  if (userOf(read(() => localStorage)) !== userId) write(() => localStorage, `${userId} ${Date.now()}`);
  if (ofTab === null) {
    ofTab = read(() => localStorage);
    write(() => sessionStorage, ofTab);
  }
}

function userOf(note: string | null) {
  return note?.split(" ")[0];
}

function subscribe(listener: () => void) {
  listeners.add(listener);
  return () => void listeners.delete(listener);
}

function announce() {
  for (const listener of listeners) listener();
}

addEventListener("pageshow", announce); // Back may bring a page out of the browser's cache.
addEventListener("storage", ({ key }) => {
  if (key !== KEY) return;
  announce();
  recheckSession();
});

function read(storage: () => Storage): string | null {
  try {
    return storage().getItem(KEY);
  } catch {
    return null;
  }
}

function write(storage: () => Storage, note: string | null) {
  try {
    if (note === null) storage().removeItem(KEY);
    else storage().setItem(KEY, note);
  } catch {
    // Where storage is not allowed, nothing typed was kept either.
  }
}
