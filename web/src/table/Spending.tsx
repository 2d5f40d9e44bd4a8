import clsx from "clsx";
import { useState } from "react";
import { useTries } from "../api/queries";
import type { Job, Usage } from "../api/types";
import { useWords } from "../i18n";
import { dollars } from "../lib/format";
import { Dialog } from "../ui/Dialog";
import type { Cast } from "./cast";

const WRITER_ID = "roundtable-report";

/** One unknown price makes the cost unknown. */
function useSum() {
  const { table, locale } = useWords();
  return (usages: (Usage | undefined)[]) => {
    const paid = usages.flatMap((usage) => (usage && usage.promptTokens + usage.completionTokens > 0 ? usage : []));
    const tokens = paid.reduce((sum, usage) => sum + usage.promptTokens + usage.completionTokens, 0);
    const cost = paid.reduce((sum, usage) => sum + (usage.costUsd ?? Number.NaN), 0);
    return { tokens: tokens.toLocaleString(locale), cost: Number.isNaN(cost) ? table.unknownCost : dollars(cost) };
  };
}

export function Spending({ job, cast }: { job: Job; cast: Cast }) {
  const { table, intent, locale } = useWords();
  const [isOpen, setOpen] = useState(false);
  const tries = useTries(job);
  const { tokens, cost } = useSum()(tries.map((each) => each.usage));
  const { maxTokens, maxCostUsd } = tries[0]?.budget ?? {};
  const budget = [maxTokens && table.inTokens(maxTokens.toLocaleString(locale)), maxCostUsd && dollars(maxCostUsd)]
    .filter(Boolean)
    .join(" · ");
  return (
    <div className="flex flex-wrap justify-between gap-x-4 gap-y-1 whitespace-nowrap text-[13px] @max-table:mt-2 @max-table:items-center @table:mt-4 @table:flex-col @table:border-t @table:pt-3">
      <dl className="flex gap-x-4 gap-y-1 @table:flex-col">
        <Figure name={table.tokens} value={tokens} />
        <Figure name={table.cost} value={cost} />
        {budget && <Figure name={intent.budget} value={budget} className="max-sm:hidden" />}
      </dl>
      <button type="button" onClick={() => setOpen(true)} className="w-fit rounded text-accent hover:underline">
        {table.bySeat}
      </button>
      {isOpen && (
        <Dialog size="small" title={table.bySeat} onClose={() => setOpen(false)}>
          <BySeat tries={tries} leaderId={job.coordinatorName} cast={cast} />
          {budget && (
            <dl className="px-5 pb-5 text-sm sm:px-6">
              <Figure name={intent.budget} value={budget} />
            </dl>
          )}
        </Dialog>
      )}
    </div>
  );
}

function BySeat({ tries, leaderId, cast }: { tries: Job[]; leaderId: string; cast: Cast }) {
  const { table, chain, intent } = useWords();
  const sum = useSum();
  const agentIds = new Set(tries.flatMap((each) => Object.keys(each.usageByAgent)));
  const nameOf = (id: string) => (id === leaderId ? table.leader : id === WRITER_ID ? chain.report : cast(id).name);
  return (
    <div tabIndex={0} className="overflow-y-auto px-5 pb-5 sm:px-6">
      <table className="w-full text-right text-sm tabular-nums">
        <thead className="text-muted">
          <tr className="*:pb-1 *:font-medium">
            <th className="text-left">{intent.seats}</th>
            <th>{table.tokens}</th>
            <th>{table.cost}</th>
          </tr>
        </thead>
        <tbody>
          {[...agentIds].map((id) => {
            const { tokens, cost } = sum(tries.map((each) => each.usageByAgent[id]));
            return (
              <tr key={id} className="border-t *:py-2">
                <td className="text-left wrap-anywhere">{nameOf(id)}</td>
                <td>{tokens}</td>
                <td>{cost}</td>
              </tr>
            );
          })}
        </tbody>
      </table>
    </div>
  );
}

function Figure({ name, value, className }: { name: string; value: string; className?: string }) {
  return (
    <div className={clsx("flex justify-between gap-2", className)}>
      <dt className="text-muted">{name}</dt>
      <dd className="tabular-nums">{value}</dd>
    </div>
  );
}
