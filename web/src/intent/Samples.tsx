import { ArrowUpRight } from "lucide-react";
import { useModels } from "../api/queries";
import { useWords } from "../i18n";
import { en } from "../i18n/drafts";
import { createStore } from "../lib/store";

/** A sample chosen outside Step 1, until Step 1 has taken it. */
export const chosenSample = createStore<string | null>(null);

/** The ids of the documents that come with it. */
export const carriedDocuments = createStore<string[]>([]);

export function Samples({ onChoose }: { onChoose: (intent: string) => void }) {
  const { samples } = useWords().intent;
  const knowsOnlyEnglish = useModels().data?.[0]?.englishOnly;
  return (
    <ul className="space-y-0.5">
      {(knowsOnlyEnglish ? en.intent.samples : samples).map((sample) => (
        <li key={sample}>
          <button
            type="button"
            onClick={() => onChoose(sample)}
            className="flex w-full gap-2.5 rounded-lg px-3 py-2 text-left text-muted text-sm hover:bg-well hover:text-ink"
          >
            <ArrowUpRight size={16} className="mt-0.5 text-accent" />
            {sample}
          </button>
        </li>
      ))}
    </ul>
  );
}
