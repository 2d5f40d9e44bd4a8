import { Columns2, GitFork } from "lucide-react";
import { Link } from "wouter";
import type { Draft } from "../api/types";
import { comparisonPath } from "../app/paths";
import { useWords } from "../i18n";
import { buttonClass } from "../ui/Button";
import { suppositionsOf } from "./original";

export function ForkNotice({ draft }: { draft: Draft }) {
  const words = useWords().fork;
  if (!draft.forkedFrom) return null;
  const supposed = suppositionsOf(draft.forkedFrom);
  return (
    <div className="mb-4 flex items-center gap-2.5 rounded-xl bg-well py-1.5 pr-1.5 pl-3.5 text-muted text-sm">
      <GitFork size={16} />
      <p className="line-clamp-3 min-w-0 flex-1">
        {words.origin(draft.forkedFrom.afterTurn)} {supposed.length > 0 && words.supposes(supposed)}
      </p>
      <Link href={comparisonPath(draft.id)} className={buttonClass()}>
        <Columns2 size={16} />
        {words.compare}
      </Link>
    </div>
  );
}
