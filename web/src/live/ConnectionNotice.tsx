import { useWords } from "../i18n";
import { Notice } from "../ui/Notice";
import type { Talk } from "./talk";

export function ConnectionNotice({ talk: { connection } }: { talk: Talk }) {
  const { common, table } = useWords();
  return (
    connection !== "open" && <Notice tone="warn">{connection === "lost" ? common.connectionLost : table.gone}</Notice>
  );
}
