import { useEffect, useRef, useState } from "react";
import type { Draft } from "../api/types";
import { UploadQueue } from "../knowledge/UploadQueue";
import { DraftSaver } from "./DraftSaver";
import { type Plan, planOf } from "./plan";

export interface Planning {
  plan: Plan;
  edit: (change: Partial<Plan> | ((plan: Plan) => Partial<Plan>)) => void;
  uploads: UploadQueue;
  /** A talk that began now would lack the file. */
  isUploading: boolean;
  saver: DraftSaver;
}

export function usePlan(draft: Draft | undefined, onMade: (id: string) => void): Planning {
  const [plan, setPlan] = useState(() => planOf(draft));
  const [saver] = useState(() => new DraftSaver(draft?.id));
  const [uploads] = useState(() => new UploadQueue());
  const isUploading = uploads.waiting.use().length > 0;
  const latest = useRef(plan);

  // What another tab has saved is taken up, unless there are edits here that it would undo.
  const stored = JSON.stringify(planOf(draft));
  useEffect(() => {
    if (saver.isBehind || stored === JSON.stringify(latest.current)) return;
    latest.current = JSON.parse(stored);
    setPlan(latest.current);
  }, [stored, saver]);

  useEffect(() => {
    saver.onMade = onMade;
    return () => {
      saver.onMade = undefined;
    };
  }, [saver, onMade]);

  useEffect(() => {
    const save = () => saver.saveQuietly();
    const warnIfUnsaved = (event: Event) => saver.state.get() === "unsaved" && event.preventDefault();
    const leaving = new AbortController();
    document.addEventListener("visibilitychange", save, leaving);
    addEventListener("pagehide", save, leaving);
    addEventListener("beforeunload", warnIfUnsaved, leaving);
    return () => {
      leaving.abort();
      save();
    };
  }, [saver]);

  const edit: Planning["edit"] = (change) => {
    latest.current = { ...latest.current, ...(typeof change === "function" ? change(latest.current) : change) };
    setPlan(latest.current);
    saver.saveSoon(latest.current);
  };
  return { plan, edit, saver, uploads, isUploading };
}
