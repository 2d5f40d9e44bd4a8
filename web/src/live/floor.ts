/**
 * A browser opens six connections to a host, for all its tabs together. So one tab has the floor and streams,
 * and the others poll. The floor goes to the tab that asked last.
 */
import { createStore } from "../lib/store";

type Notice = { claimed: number } | { released: true };

export const hasFloor = createStore(false);

const channel = new BroadcastChannel("roundtable.floor");
const tell = (notice: Notice) => channel.postMessage(notice);
let wanted = 0;
let claimed = 0;

function claim() {
  if (!wanted) return;
  claimed = Date.now() + Math.random();
  hasFloor.set(true);
  tell({ claimed });
}

function release() {
  if (!hasFloor.get()) return;
  hasFloor.set(false);
  tell({ released: true });
}

channel.onmessage = ({ data }: MessageEvent<Notice>) => {
  if ("claimed" in data && data.claimed > claimed) hasFloor.set(false);
  if ("released" in data && !document.hidden) claim();
};
addEventListener("focus", claim);
addEventListener("pagehide", release);
document.addEventListener("visibilitychange", () => (document.hidden ? release() : claim()));

/** Returns the way to say that it is wanted no longer. */
export function wantFloor(): () => void {
  wanted += 1;
  if (!document.hidden) claim();
  return () => {
    wanted -= 1;
    if (!wanted) release();
  };
}
