import { useState } from "react";
import { useJobActions } from "../api/jobActions";
import { useModels } from "../api/queries";
import type { ModelWait } from "../api/types";
import { useWords } from "../i18n";
import { Button } from "../ui/Button";
import { Notice } from "../ui/Notice";

/** Which model, why, and when it is tried next. */
export function useWaitInWords() {
  const { wait: words } = useWords();
  return ({ model, reason, retryAt }: ModelWait) =>
    words.why[reason](model) + (retryAt ? words.next(new Date(retryAt).toLocaleTimeString([], { hour12: false })) : "");
}

export function ModelWaitNotice({ jobId, wait }: { jobId: string; wait?: ModelWait | null }) {
  const { wait: words } = useWords();
  const inWords = useWaitInWords();
  const { move } = useJobActions(jobId);
  const [picked, setPicked] = useState<string>();
  const others = useModels().data?.filter(({ name, problem }) => name !== wait?.model && !problem) ?? [];
  const chosen = others.find(({ name }) => name === picked) ?? others[0];
  if (!wait) return null;
  return (
    <Notice tone={wait.reason === "in_line" ? "plain" : "warn"}>
      <p>{inWords(wait)}</p>
      {chosen && (
        <div className="mt-2 flex flex-wrap gap-2 text-ink">
          <select
            aria-label={words.other}
            className="field h-9 max-w-60 py-0"
            value={chosen.name}
            onChange={(event) => setPicked(event.target.value)}
          >
            {others.map(({ name }) => (
              <option key={name}>{name}</option>
            ))}
          </select>
          <Button busy={move.isPending} onClick={() => move.mutate(chosen.name)}>
            {words.move}
          </Button>
        </div>
      )}
    </Notice>
  );
}
