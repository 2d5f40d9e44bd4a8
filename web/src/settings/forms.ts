import { hasCode, mayPass } from "../api/client";
import { keptInTab } from "../lib/store";

/** The open form of a settings tab. Back, another tab or a reload leaves it as it was. It must hold no key. */
export function useKeptForm<Form>(name: string) {
  const kept = keptInTab(`form.${name}`);
  const text = kept.use();
  const read = (): Form | undefined => (kept.get() ? JSON.parse(kept.get()) : undefined);
  return {
    form: text ? read() : undefined,
    open: (form: Form) => kept.set(JSON.stringify(form)),
    update: (more: Partial<Form>) => kept.get() && kept.set(JSON.stringify({ ...read(), ...more })),
    close: () => kept.set(""),
  };
}

export interface FormProps<Form> {
  form: Form;
  update: (more: Partial<Form>) => unknown;
  close: () => void;
}

/** Only these are sent, so that a form that has been open for long undoes nobody's change. */
export function changed<Fields extends object>(before: Fields, typed: Partial<Fields>): Partial<Fields> {
  const differs = ([key, value]: [string, unknown]) =>
    JSON.stringify(value) !== JSON.stringify(before[key as keyof Fields]);
  return Object.fromEntries(Object.entries(typed).filter(differs)) as Partial<Fields>;
}

export const hasAny = (fields: object) => Object.keys(fields).length > 0;

/** Notes what is about to be sent, until the service has said that it refused it. With no answer, it may be stored. */
export async function noting<Sent, Made>(sent: Sent, note: (sent?: Sent) => unknown, send: () => Promise<Made>) {
  note(sent);
  try {
    return await send();
  } catch (error) {
    if (!mayPass(error)) note(undefined);
    throw error;
  }
}

/** For a request's `catch`, where a record that is not there is no fault. */
export const unlessGone = (error: unknown) => (hasCode(error, "not_found") ? undefined : Promise.reject(error));
