import { useModes } from "../api/queries";
import { useWords } from "../i18n";
import { useTray } from "../knowledge/Tray";
import { keptInTab } from "../lib/store";
import { Composer } from "../ui/Composer";
import { useAsking } from "./threads";

const fixedMode = keptInTab("mode");

/** Null leaves the choice to the router, as it is when the mode that was kept has gone. */
export function useFixedMode(): string | null {
  const kept = fixedMode.use();
  const modes = useModes().data;
  return kept && (!modes || modes.some(({ id, error }) => id === kept && !error)) ? kept : null;
}

export function QuestionBox({ threadId, busy, onAsked }: { threadId?: string; busy?: boolean; onAsked?: () => void }) {
  const words = useWords().ask;
  const modes = useModes().data ?? [];
  const mode = useFixedMode();
  const tray = useTray(`ask.${threadId ?? "new"}`);
  const asking = useAsking(threadId, mode, tray.files);
  return (
    <div className="space-y-2">
      <Composer
        name={`ask.${threadId ?? "new"}`}
        label={words.label}
        placeholder={threadId ? words.followUp : words.placeholder}
        busy={busy || asking.isPending}
        tray={tray}
        onSend={(question) => asking.mutateAsync(question).then(onAsked)}
      />
      <div className="flex items-center gap-3">
        <select
          aria-label={words.mode}
          value={mode ?? ""}
          onChange={(event) => fixedMode.set(event.target.value)}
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
