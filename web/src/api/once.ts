/** Requests that must take effect once, though their reply may be lost. */
import { keptValue } from "../lib/store";
import { hasCode, mayPass } from "./client";

const PAUSES_MS = [300, 1500];

/** `crypto.randomUUID` is missing on a page served without TLS. */
export function newKey(): string {
  return [...crypto.getRandomValues(new Uint8Array(16))].map((byte) => byte.toString(16).padStart(2, "0")).join("");
}

/** The service may or may not have done it. */
export const isInDoubt = (error: unknown) => mayPass(error) && hasCode(error, "unreachable", "database_down");

/** For a request that is safe to repeat. */
export async function insisting<T>(send: () => Promise<T>): Promise<T> {
  for (const pause of PAUSES_MS) {
    try {
      return await send();
    } catch (error) {
      if (!isInDoubt(error)) throw error;
      await new Promise((resolve) => setTimeout(resolve, pause));
    }
  }
  return send();
}

/** Gives `send` the same key for the same `request` until the service has answered, over a reload too. */
export async function once<T>(name: string, request: string, send: (key: string) => Promise<T>): Promise<T> {
  const unanswered = keptValue<{ request: string; key: string }>(`unanswered.${name}`);
  const earlier = unanswered.get();
  const key = earlier?.request === request ? earlier.key : newKey();
  unanswered.set({ request, key });
  try {
    const answer = await insisting(() => send(key));
    unanswered.forget();
    return answer;
  } catch (error) {
    if (!isInDoubt(error)) unanswered.forget();
    throw error;
  }
}
