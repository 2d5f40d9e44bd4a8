import { Plus } from "lucide-react";
import type { ReactNode } from "react";
import { useWords } from "../i18n";
import { Button } from "../ui/Button";
import { Awaited } from "../ui/Notice";

interface Props {
  lead: string;
  add: string;
  /** Left out for a user who may not change the list. */
  onAdd?: () => void;
  query: { data: unknown; error: unknown; refetch: () => unknown };
  /** What stands in an empty list. */
  none?: string;
  children: ReactNode;
}

export function Listing({ lead, add, onAdd, query, none, children }: Props) {
  const { settings } = useWords();
  return (
    <div className="space-y-4">
      <div className="flex items-center justify-between gap-4">
        <p className="text-muted text-sm">
          {lead} {!onAdd && settings.adminsOnly}
        </p>
        {onAdd && (
          <Button look="primary" icon={Plus} onClick={onAdd}>
            {add}
          </Button>
        )}
      </div>
      {query.data ? <ul className="card divide-y empty:hidden">{children}</ul> : <Awaited query={query} />}
      {Array.isArray(query.data) && !query.data.length && none && <p className="card p-4 text-muted text-sm">{none}</p>}
    </div>
  );
}

interface RowProps {
  figure?: ReactNode;
  title: string;
  badges?: ReactNode;
  detail: ReactNode;
  actions?: ReactNode;
  children?: ReactNode;
}

export function Row({ figure, title, badges, detail, actions, children }: RowProps) {
  return (
    <li className="space-y-2 py-3 pr-2 pl-4">
      <div className="flex flex-wrap items-center gap-x-3 gap-y-1">
        {figure}
        <div className="min-w-0 flex-1 basis-36">
          <div className="flex flex-wrap items-center gap-x-2">
            <h2 className="min-w-0 font-medium">{title}</h2>
            {badges}
          </div>
          <div className="text-[13px] text-muted leading-snug">{detail}</div>
        </div>
        <div className="ml-auto flex items-center">{actions}</div>
      </div>
      <div className="space-y-2 pr-2 empty:hidden">{children}</div>
    </li>
  );
}
