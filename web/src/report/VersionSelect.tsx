import type { Version } from "../api/types";
import { useWords } from "../i18n";
import { useReportWords } from "../i18n/report";
import { day } from "../lib/format";

interface Props {
  label: string;
  versions: Version[];
  value: number;
  onChange: (revision: number) => void;
}

export function VersionSelect({ label, versions, value, onChange }: Props) {
  const words = useReportWords();
  const { locale } = useWords();
  return (
    <select
      aria-label={label}
      value={value}
      onChange={(event) => onChange(Number(event.target.value))}
      className="field h-9 w-auto min-w-0 py-0 text-ink"
    >
      {versions.map(({ revision, createdAt }) => (
        <option key={revision} value={revision}>
          {`${words.numbered(revision)} · ${day(createdAt, locale)}`}
        </option>
      ))}
    </select>
  );
}
