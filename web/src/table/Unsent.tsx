import { GitFork } from "lucide-react";
import { useWords } from "../i18n";
import { useKeptText } from "../lib/store";
import { Button } from "../ui/Button";

export type Box = "message" | "answer";

/** By draft, since a retry is a new job that asks its question under a new id. */
export const boxName = (box: Box, draftId: string) => `${box}.${draftId}`;

interface Props {
  box: Box;
  draftId: string;
  onFork?: (box: string) => void;
  onSend?: (text: string) => Promise<unknown>;
}

/** What was typed into a box that is no longer there. */
export function Unsent({ box, draftId, onFork, onSend }: Props) {
  const { table, common } = useWords();
  const { text, setText } = useKeptText(boxName(box, draftId));
  if (!text.trim()) return null;
  const discard = () => setText("");
  return (
    <section aria-label={table.unsent} className="space-y-2 rounded-2xl border border-warn-dot/50 bg-warn-soft p-4">
      <h2 className="font-medium text-sm text-warn">{table.unsent}</h2>
      <p className="whitespace-pre-wrap">{text}</p>
      <div className="flex flex-wrap gap-2">
        {onSend && <Button onClick={() => onSend(text).then(discard, () => undefined)}>{table.sendAnyway}</Button>}
        {onFork && (
          <Button icon={GitFork} onClick={() => onFork(boxName(box, draftId))}>
            {table.asWhatIf}
          </Button>
        )}
        <Button look="quiet" onClick={discard}>
          {common.discard}
        </Button>
      </div>
    </section>
  );
}
