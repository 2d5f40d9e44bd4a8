import { useSyncExternalStore } from "react";

export type Store<T> = ReturnType<typeof createStore<T>>;

/** A value that lives outside React. */
export function createStore<T>(initial: T) {
  let value = initial;
  const listeners = new Set<() => void>();
  const get = () => value;
  function subscribe(listener: () => void) {
    listeners.add(listener);
    return () => void listeners.delete(listener);
  }
  function set(next: T) {
    if (next === value) return;
    value = next;
    for (const listener of listeners) listener();
  }
  return { get, set, subscribe, use: () => useSyncExternalStore(subscribe, get) };
}

/** A choice that this browser remembers. */
export function preference<T extends string>(name: string, choices: readonly T[], usual: T): Store<T> {
  const key = `roundtable.${name}`;
  const saved = whereStorageIsAllowed(() => localStorage.getItem(key));
  const store = createStore(choices.find((choice) => choice === saved) ?? usual);
  store.subscribe(() => whereStorageIsAllowed(() => localStorage.setItem(key, store.get())));
  return store;
}

const keptTexts = new Map<string, Store<string>>();

/** A text that outlasts a reload of this tab, and no more. All who use one name share it. */
export function keptInTab(name: string): Store<string> {
  const known = keptTexts.get(name);
  if (known) return known;
  const key = `roundtable.${name}`;
  const store = createStore(whereStorageIsAllowed(() => sessionStorage.getItem(key)) ?? "");
  store.subscribe(() =>
    whereStorageIsAllowed(() =>
      store.get() ? sessionStorage.setItem(key, store.get()) : sessionStorage.removeItem(key),
    ),
  );
  onForgetTyped(() => store.set(""));
  keptTexts.set(name, store);
  return store;
}

export function useKeptText(name: string) {
  const kept = keptInTab(name);
  return { text: kept.use(), setText: kept.set };
}

/** Anything typed that is more than one text, and must outlast a reload of this tab. */
export function keptValue<T>(name: string) {
  const key = `roundtable.${name}`;
  return {
    get: () => whereStorageIsAllowed((): T | null => JSON.parse(sessionStorage.getItem(key) ?? "null")) ?? undefined,
    set(value: T) {
      // If the new one does not fit, the old one must not come back in its place.
      whereStorageIsAllowed(() => sessionStorage.removeItem(key));
      whereStorageIsAllowed(() => sessionStorage.setItem(key, JSON.stringify(value)));
    },
    forget: () => whereStorageIsAllowed(() => sessionStorage.removeItem(key)),
  };
}

const forgettings = createStore(0);

/** For whatever holds typed text in memory. */
export const onForgetTyped = forgettings.subscribe;

/** All that was typed in this tab and not sent. */
export function forgetTyped() {
  forgettings.set(forgettings.get() + 1);
  whereStorageIsAllowed(() => sessionStorage.clear());
}

export function whereStorageIsAllowed<T>(touch: () => T): T | undefined {
  try {
    return touch();
  } catch {
    return undefined;
  }
}
