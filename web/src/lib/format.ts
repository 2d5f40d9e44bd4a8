const UNITS = [
  ["day", 86_400],
  ["hour", 3600],
  ["minute", 60],
] as const;
const WEEK_SECONDS = 7 * 86_400;

export function ago(time: string, locale: string, justNow: string): string {
  const seconds = (Date.now() - Date.parse(time)) / 1000;
  if (seconds > WEEK_SECONDS) return new Date(time).toLocaleDateString(locale, { dateStyle: "medium" });
  const [unit, size] = UNITS.find(([, size]) => seconds >= size) ?? [];
  return unit ? new Intl.RelativeTimeFormat(locale).format(-Math.floor(seconds / size), unit) : justNow;
}

/** A few calls can cost less than a cent. */
export function dollars(amount: number): string {
  return `$${amount.toFixed(amount > 0 && amount < 0.1 ? 4 : 2)}`;
}

export function fileSize(bytes: number): string {
  return bytes < 2 ** 20 ? `${Math.ceil(bytes / 1024)} KB` : `${(bytes / 2 ** 20).toFixed(1)} MB`;
}

/** Of a time, or of a bare date, which is the same day everywhere. */
export function day(time: string, locale: string): string {
  return new Date(time.includes("T") ? time : `${time}T12:00`).toLocaleDateString(locale, { dateStyle: "medium" });
}

/** As a date field has it. */
export function daysFromNow(days: number): string {
  return new Date(Date.now() + days * 86_400_000).toLocaleDateString("sv");
}
