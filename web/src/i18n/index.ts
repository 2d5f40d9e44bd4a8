import { ApiError } from "../api/client";
import { preference } from "../lib/store";
import { WORDS, type Words } from "./words";

const browsers = navigator.languages.find((tag) => /^(zh|en)\b/i.test(tag))?.toLowerCase();

export const language = preference("language", ["en", "zh"], browsers?.startsWith("zh") ? "zh" : "en");

export const useWords = (): Words => WORDS[language.use()];

/** In the user's language where the code says it all, and else in the service's own words. */
export function explain(error: unknown): string {
  const { errors } = WORDS[language.get()];
  if (!(error instanceof ApiError)) return String(error);
  return errors[error.code as keyof typeof errors] ?? error.message;
}
