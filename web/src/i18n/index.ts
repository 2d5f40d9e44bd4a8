import { ApiError } from "../api/client";
import { preference } from "../lib/store";
import { inChinese } from "./messages";
import { WORDS, type Words } from "./words";

const browsers = navigator.languages.find((tag) => /^(zh|en)\b/i.test(tag))?.toLowerCase();

export const language = preference("language", ["en", "zh"], browsers?.startsWith("zh") ? "zh" : "en");

export const useWords = (): Words => WORDS[language.use()];

/** One of the service's messages, in the app's language. */
export function translate(message: string): string {
  if (language.get() === "en") return message;
  return inChinese(message) ?? WORDS.zh.untranslated(message);
}

/** By its code where the app has better words than the service, and else by its message. */
export function explain(error: unknown): string {
  const { errors } = WORDS[language.get()];
  if (!(error instanceof ApiError)) return translate(String(error));
  return errors[error.code as keyof typeof errors] ?? translate(error.message);
}
