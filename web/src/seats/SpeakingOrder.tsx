import { ArrowDown, ArrowUp, Plus, X } from "lucide-react";
import { useBench } from "../api/queries";
import { useWords } from "../i18n";
import { IconButton } from "../ui/Button";
import { Chip } from "../ui/fields";
import { Avatar } from "./Avatar";
import { LOOKS } from "./looks";

export const MOST_SEATS = 16;

/** Arranges a chain. A seat may come more than once. */
export function SpeakingOrder({ seats, onChange }: { seats: string[]; onChange: (seats: string[]) => void }) {
  const { order } = useWords();
  const bench = useBench();
  const move = (from: number, to: number) => onChange(seats.toSpliced(from, 1).toSpliced(to, 0, seats[from] as string));
  const rows = seats.map((id, index) => {
    const agent = bench.find((each) => each.id === id);
    const key = `${id}-${seats.slice(0, index).filter((each) => each === id).length}`;
    return { key, index, name: agent?.name ?? order.missing(id), look: LOOKS[agent?.avatarType ?? "general"] };
  });
  return (
    <div className="space-y-4">
      {rows.length === 0 ? (
        <p className="rounded-xl border border-edge border-dashed p-4 text-center text-muted text-sm">{order.empty}</p>
      ) : (
        <ol aria-label={order.label} className="divide-y rounded-xl border bg-card">
          {rows.map(({ key, index, name, look }) => (
            <li key={key} className="flex items-center py-1.5 pr-1.5 pl-3">
              <span className="w-6 flex-none text-muted text-sm tabular-nums">{index + 1}</span>
              <Avatar {...look} size={28} />
              <span className="mx-2.5 flex-1 truncate font-medium">{name}</span>
              <IconButton
                icon={ArrowUp}
                label={order.earlier(name)}
                disabled={index === 0}
                onClick={() => move(index, index - 1)}
              />
              <IconButton
                icon={ArrowDown}
                label={order.later(name)}
                disabled={index === seats.length - 1}
                onClick={() => move(index, index + 1)}
              />
              <IconButton icon={X} label={order.remove(name)} onClick={() => onChange(seats.toSpliced(index, 1))} />
            </li>
          ))}
        </ol>
      )}
      <fieldset className="min-w-0">
        <legend className="eyebrow mb-2">{order.add}</legend>
        <div className="flex flex-wrap gap-2">
          {bench.map((agent) => (
            <Chip key={agent.id} disabled={seats.length >= MOST_SEATS} onClick={() => onChange([...seats, agent.id])}>
              <Plus size={14} className="text-muted" />
              {agent.name}
            </Chip>
          ))}
        </div>
      </fieldset>
    </div>
  );
}
