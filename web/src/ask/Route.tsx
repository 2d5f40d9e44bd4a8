import { useModes } from "../api/queries";
import { useWords } from "../i18n";
import { Badge } from "../ui/Notice";
import type { Execution } from "./answers";

export function useModeName() {
  const modes = useModes().data;
  return (id?: string) => modes?.find((mode) => mode.id === id)?.name ?? id;
}

/** Each mode that was tried, why it was picked, and what the check made of its answer. */
export function Route({ executions }: { executions: Execution[] }) {
  const words = useWords().ask;
  const nameOf = useModeName();
  return (
    <ol aria-label={words.route} className="space-y-2 text-muted text-sm empty:hidden">
      {executions.map((each, index) => (
        <li key={index}>
          <p className="flex flex-wrap items-center gap-2">
            <span className="font-medium text-ink">{nameOf(each.mode)}</span>
            {each.passed !== undefined && (
              <Badge tone={each.passed ? "good" : "warn"}>{each.passed ? words.passed : words.failed}</Badge>
            )}
          </p>
          <Reason label={words.routerSaid}>{each.fallback ? words.fallback : each.route_reason}</Reason>
          <Reason label={words.checkSaid}>{each.reason}</Reason>
          {!!each.missing_parts?.length && <p>{words.missing(each.missing_parts)}</p>}
        </li>
      ))}
    </ol>
  );
}

function Reason({ label, children }: { label: string; children?: string }) {
  return children && <p>{label + children}</p>;
}
