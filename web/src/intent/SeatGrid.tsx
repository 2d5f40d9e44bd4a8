import { Check } from "lucide-react";
import { useBench } from "../api/queries";
import { useWords } from "../i18n";
import { Avatar } from "../seats/Avatar";
import { LOOKS } from "../seats/looks";
import { MOST_SEATS } from "../seats/SpeakingOrder";
import { Badge } from "../ui/Notice";

interface Props {
  seats: string[];
  recommended: string[];
  onChange: (seats: string[]) => void;
}

export function SeatGrid({ seats, recommended, onChange }: Props) {
  const words = useWords().intent;
  const rank = (id: string) => (recommended.includes(id) ? recommended.indexOf(id) : recommended.length);
  const bench = useBench().toSorted((one, other) => rank(one.id) - rank(other.id));
  const isFull = new Set(seats).size >= MOST_SEATS;
  return (
    <ul className="grid grid-cols-1 gap-2 sm:grid-cols-2">
      {bench.map(({ id, name, description, avatarType }) => {
        const isSeated = seats.includes(id);
        return (
          <li key={id}>
            <label className="relative flex h-full items-center gap-3 rounded-xl border bg-card p-3 outline-accent outline-offset-2 transition-colors hover:border-edge has-checked:border-accent has-disabled:opacity-50 has-focus-visible:outline-2">
              <input
                type="checkbox"
                aria-label={name}
                checked={isSeated}
                disabled={isFull && !isSeated}
                onChange={() => onChange(isSeated ? seats.filter((each) => each !== id) : [...seats, id])}
                className="peer absolute inset-0 z-10 size-full cursor-pointer opacity-0"
                title={description}
              />
              <Avatar {...LOOKS[avatarType]} />
              <span className="min-w-0 flex-1">
                <span className="flex items-center gap-2">
                  <span className="truncate font-medium">{name}</span>
                  {recommended.includes(id) && <Badge tone="good">{words.recommended}</Badge>}
                </span>
                <span className="line-clamp-2 text-[13px] text-muted leading-snug">{description}</span>
              </span>
              <span className="grid size-5 flex-none place-items-center rounded-full border border-edge text-on-accent peer-checked:border-accent peer-checked:bg-accent">
                {isSeated && <Check size={13} strokeWidth={3} />}
              </span>
            </label>
          </li>
        );
      })}
    </ul>
  );
}
