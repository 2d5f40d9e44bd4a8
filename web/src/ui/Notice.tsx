import clsx from "clsx";
import { CircleAlert, CircleCheck, Info } from "lucide-react";
import type { ReactNode } from "react";
import { ApiError } from "../api/client";
import { explain, translate, useWords } from "../i18n";
import { Button, Spinner } from "./Button";

export const TONES = {
  good: "bg-accent-soft text-accent",
  warn: "bg-warn-soft text-warn",
  bad: "bg-bad-soft text-bad",
  plain: "bg-well text-muted",
};
const ICONS = { good: CircleCheck, warn: Info, bad: CircleAlert, plain: Info };

export type Tone = keyof typeof TONES;

export function Notice({ tone = "plain", children }: { tone?: Tone; children: ReactNode }) {
  const Icon = ICONS[tone];
  return (
    <div
      role={tone === "bad" ? "alert" : "status"}
      className={clsx("flex gap-2 rounded-lg px-3 py-2 text-sm", TONES[tone])}
    >
      <Icon size={16} className="mt-0.5" />
      <div className="min-w-0">{children}</div>
    </div>
  );
}

export function ErrorNotice({ error }: { error: unknown }) {
  useWords(); // Drawn again when the language is switched.
  if (!error) return null;
  const isModels = error instanceof ApiError && error.code.startsWith("model_") && error.status === 502;
  return <Notice tone="bad">{isModels ? <Fault code={error.code} detail={error.message} /> : explain(error)}</Notice>;
}

/** Why a model call failed: what to do in the app, then the service's message, which names the model and the setting. */
export function Fault({ code, detail }: { code?: string | null; detail: string }) {
  const { faults } = useWords();
  const advice = faults[code as keyof typeof faults];
  return (
    <>
      {advice && <p>{advice}</p>}
      {detail && <p className={advice && "mt-0.5 text-[13px] text-muted"}>{translate(detail)}</p>}
    </>
  );
}

export function Badge({ tone = "plain", children }: { tone?: Tone; children: ReactNode }) {
  return (
    <span className={clsx("flex-none whitespace-nowrap rounded-full px-2 py-0.5 font-medium text-xs", TONES[tone])}>
      {children}
    </span>
  );
}

export function Centered({ children }: { children: ReactNode }) {
  return <div className="flex flex-col items-center gap-4 px-4 py-24 text-center text-muted">{children}</div>;
}

/** In place of what a query has not brought: a spinner, or why it failed. */
export function Awaited({ query }: { query?: { error: unknown; refetch: () => unknown } }) {
  const { common } = useWords();
  return (
    <Centered>
      {query?.error ? (
        <>
          <ErrorNotice error={query.error} />
          <Button onClick={() => query.refetch()}>{common.tryAgain}</Button>
        </>
      ) : (
        <div role="status" aria-label={common.loading}>
          <Spinner size={22} />
        </div>
      )}
    </Centered>
  );
}
