import { useHealth } from "../api/queries";
import { useWords } from "../i18n";
import { Notice } from "./Notice";

/** For beside a run that needs a worker to go on. */
export function NoWorkerNotice() {
  const { errors } = useWords();
  return useHealth().data?.workers === 0 && <Notice tone="warn">{errors.no_worker}</Notice>;
}
