import type { FormEvent, ReactNode } from "react";
import { type Submission, useOneAtATime } from "../lib/submitting";
import { Button } from "./Button";
import { ErrorNotice } from "./Notice";

interface Props {
  action: string;
  submission: Submission;
  /** In place of the error's own words. */
  fault?: ReactNode;
  incomplete?: boolean;
  children: ReactNode;
}

export function CardForm({ action, submission, fault, incomplete, children }: Props) {
  const send = useOneAtATime(submission);
  function submit(event: FormEvent) {
    event.preventDefault();
    if (!incomplete) send();
  }
  return (
    <form onSubmit={submit} className="card space-y-4 p-5 sm:p-6">
      {children}
      {fault || <ErrorNotice error={submission.error} />}
      <Button type="submit" look="primary" busy={submission.isPending} disabled={incomplete}>
        {action}
      </Button>
    </form>
  );
}
