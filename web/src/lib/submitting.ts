import { useEffect, useRef } from "react";

export interface Submission {
  mutate: () => void;
  isPending: boolean;
  error: unknown;
}

/** `isPending` comes a moment after a click, which is long enough for a second one. */
export function useOneAtATime(submission: Submission): () => void {
  const isSent = useRef(false);
  useEffect(() => {
    isSent.current = submission.isPending;
  });
  return () => {
    if (isSent.current) return;
    isSent.current = true;
    submission.mutate();
  };
}
