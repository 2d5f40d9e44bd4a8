import clsx from "clsx";
import { Check } from "lucide-react";
import { isHeld, type Phase, type Status } from "../api/types";
import { useWords } from "../i18n";
import { Spinner } from "../ui/Button";

interface Props {
  status: Status;
  phase: Phase | null;
  /** Other words for a job that runs, or that waits on a question. */
  running?: string;
  asking?: string;
}

/** A job's status as a sign and a word. */
export function StatusLine({ status, phase, running, asking }: Props) {
  const words = useWords().status;
  const dot = (className: string) => <span className={clsx("mx-0.5 size-2 flex-none rounded-full", className)} />;
  const [sign, text, colour] = {
    queued: [<Spinner key="sign" size={14} />, running ?? words.running, "text-accent"],
    running: [<Spinner key="sign" size={14} />, running ?? words.running, "text-accent"],
    awaiting_input: [
      dot("animate-breathe bg-warn-dot"),
      isHeld({ status, phase }) ? words.held : (asking ?? words.question),
      "text-warn",
    ],
    error: [dot("bg-bad"), words.error, "text-bad"],
    cancelled: [dot("bg-edge"), words.cancelled, "text-muted"],
    done: [<Check key="sign" size={14} />, words.done, "text-muted"],
  }[status];
  return (
    <span
      data-status={status}
      className={clsx("inline-flex items-center gap-1.5 whitespace-nowrap font-medium", colour)}
    >
      {sign}
      {text}
    </span>
  );
}
