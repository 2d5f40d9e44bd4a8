import * as Radix from "@radix-ui/react-dialog";
import clsx from "clsx";
import { X } from "lucide-react";
import { type FormEvent, type MouseEvent, type ReactNode, useEffect, useState } from "react";
import { useWords } from "../i18n";
import { holdPlace } from "../lib/focus";
import { keepOpenWhileComposing } from "../lib/keys";
import { type Submission, useOneAtATime } from "../lib/submitting";
import { Button, IconButton } from "./Button";
import { ErrorNotice } from "./Notice";

const WIDTHS = { small: "max-w-md", medium: "max-w-2xl", large: "max-w-6xl" };

interface Props {
  title: string;
  subtitle?: ReactNode;
  size?: keyof typeof WIDTHS;
  /** A stray click beside a form must not throw away what was typed. */
  holdsInput?: boolean;
  onClose: () => void;
  children: ReactNode;
}

export function Dialog({ title, subtitle, size = "medium", holdsInput, onClose, children }: Props) {
  const { common } = useWords();
  const [returnFocus] = useState(holdPlace);
  return (
    <Radix.Root open onOpenChange={onClose}>
      <Radix.Portal>
        <Radix.Overlay className="fixed inset-0 z-40 flex items-center justify-center bg-[rgb(12_16_15/0.5)] p-3 sm:p-6">
          <Radix.Content
            aria-describedby={undefined}
            onEscapeKeyDown={keepOpenWhileComposing}
            onInteractOutside={(event) => holdsInput && event.preventDefault()}
            onCloseAutoFocus={returnFocus}
            className={clsx(
              "relative flex max-h-full w-full animate-rise flex-col rounded-2xl border bg-card shadow-float outline-none",
              WIDTHS[size],
            )}
          >
            <div className="py-4 pr-14 pl-5 sm:pl-6">
              <Radix.Title className="line-clamp-2 font-semibold text-lg leading-snug">{title}</Radix.Title>
              {subtitle && <div className="mt-0.5 text-muted text-sm">{subtitle}</div>}
            </div>
            {children}
            <IconButton icon={X} label={common.close} onClick={onClose} className="absolute top-3 right-3" />
          </Radix.Content>
        </Radix.Overlay>
      </Radix.Portal>
    </Radix.Root>
  );
}

export function DialogFooter({ children }: { children: ReactNode }) {
  return <div className="flex flex-wrap items-center justify-end gap-2 border-t px-5 py-3 sm:px-6">{children}</div>;
}

interface FormProps extends Props {
  submission: Submission;
  action?: string;
  danger?: boolean;
  incomplete?: boolean;
  /** Whether closing would lose anything. Left out, it would once any control has been used. */
  unsaved?: boolean;
}

/** Only Cancel and Discard throw away what was entered. Escape, the X and leaving the tab ask first. */
export function FormDialog({
  submission,
  action,
  danger,
  incomplete,
  unsaved,
  onClose,
  children,
  ...dialog
}: FormProps) {
  const { common } = useWords();
  const [isTouched, setTouched] = useState(false);
  const [isAsking, setAsking] = useState(false);
  const wouldLose = unsaved ?? isTouched;
  const send = useOneAtATime(submission);
  useEffect(() => {
    const ask = (event: Event) => event.preventDefault();
    if (wouldLose) addEventListener("beforeunload", ask);
    return () => removeEventListener("beforeunload", ask);
  }, [wouldLose]);
  function submit(event: FormEvent) {
    event.preventDefault();
    if (!incomplete) send();
  }
  function touch() {
    setTouched(true);
    setAsking(false);
  }
  const touchIfButton = ({ target }: MouseEvent) => (target as Element).closest("button") && touch();
  return (
    <Dialog holdsInput={!danger} {...dialog} onClose={wouldLose ? () => setAsking(!isAsking) : onClose}>
      <form onSubmit={submit} className="flex min-h-0 flex-col">
        <div
          onChange={touch}
          onClickCapture={touchIfButton}
          className="space-y-4 overflow-y-auto px-5 pt-1 pb-5 sm:px-6"
        >
          {children}
        </div>
        <DialogFooter>
          <div className="w-full empty:hidden">
            <ErrorNotice error={submission.error} />
          </div>
          {isAsking ? (
            <Discarding onKeep={() => setAsking(false)} onDiscard={onClose} />
          ) : (
            <Button onClick={onClose}>{common.cancel}</Button>
          )}
          <Button type="submit" look={danger ? "danger" : "primary"} busy={submission.isPending} disabled={incomplete}>
            {action ?? common.save}
          </Button>
        </DialogFooter>
      </form>
    </Dialog>
  );
}

/** It leaves the focus where it is, so that typing can simply go on. */
function Discarding({ onKeep, onDiscard }: { onKeep: () => void; onDiscard: () => void }) {
  const { common } = useWords();
  const [typing] = useState(() => document.activeElement as HTMLElement | null);
  function keep() {
    typing?.focus();
    onKeep();
  }
  return (
    <>
      <p role="alert" className="mr-auto text-sm text-warn max-sm:w-full">
        {common.unsaved}
      </p>
      <Button look="quiet" onClick={onDiscard}>
        {common.discard}
      </Button>
      <Button onClick={keep}>{common.keepEditing}</Button>
    </>
  );
}
