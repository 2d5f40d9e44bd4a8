import { useModes } from "../api/queries";
import { useWords } from "../i18n";
import { createStore } from "../lib/store";
import { Composer } from "../ui/Composer";
import { useAsking } from "./threads";

/** Null leaves the choice to the router. */
export const fixedMode = createStore<string | null>(null);

export function QuestionBox({ threadId, busy, onAsked }: { threadId?: string; busy?: boolean; onAsked?: () => void }) {
  const words = useWords().ask;
  const modes = useModes().data ?? [];
  const mode = fixedMode.use();
  const asking = useAsking(threadId, mode);
  return (
    <div className="space-y-2">
      <Composer
        name={`ask.${threadId ?? "new"}`}
        label={words.label}
        placeholder={threadId ? words.followUp : words.placeholder}
        busy={busy || asking.isPending}
        onSend={(question) => asking.mutateAsync(question).then(onAsked)}
      />
      <div className="flex items-center gap-3">
        <select
          aria-label={words.mode}
          value={mode ?? ""}
          onChange={(event) => fixedMode.set(event.target.value || null)}
          className="field h-9 w-auto max-w-[45%] flex-none py-0"
        >
          <option value="">{words.auto}</option>
          {modes.map(({ id, name, error }) => (
            <option key={id} value={id} disabled={Boolean(error)}>
              {name}
            </option>
          ))}
        </select>
        <p className="line-clamp-2 text-[13px] text-muted leading-snug">
          {modes.find(({ id }) => id === mode)?.description ?? words.autoHint}
        </p>
      </div>
    </div>
  );
}
