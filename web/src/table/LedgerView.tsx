import { CircleCheck, CircleDashed, Lightbulb } from "lucide-react";
import type { Ledger } from "../api/types";
import { useWords } from "../i18n";
import { Citing } from "../sources/citations";

export function LedgerView({ ledger }: { ledger: Ledger }) {
  const words = useWords().table;
  return (
    <ul aria-label={words.ledger} className="space-y-1 text-sm empty:hidden">
      {ledger.proposal && (
        <li className="flex gap-2">
          <Lightbulb size={15} className="mt-1 text-accent" />
          <span className="min-w-0">
            <span className="mr-2 font-medium text-accent">{words.proposal}</span>
            <Citing text={ledger.proposal} />
          </span>
        </li>
      )}
      {ledger.settled.map((entry) => (
        <li key={entry} className="flex gap-2">
          <CircleCheck size={15} className="mt-1 text-accent" />
          <span className="min-w-0">
            <span className="mr-2 font-medium text-accent">{words.settled}</span>
            <Citing text={entry} />
          </span>
        </li>
      ))}
      {ledger.open.map((entry) => (
        <li key={entry} className="flex gap-2">
          <CircleDashed size={15} className="mt-1 text-warn" />
          <span className="min-w-0">
            <span className="mr-2 font-medium text-warn">{words.open}</span>
            <Citing text={entry} />
          </span>
        </li>
      ))}
    </ul>
  );
}
