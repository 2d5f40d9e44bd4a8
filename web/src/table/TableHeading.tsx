import { useWords } from "../i18n";

export function TableHeading({ title, intent }: { title: string; intent: string }) {
  const { table, history } = useWords();
  return (
    <div>
      <h1 className="font-semibold text-xl leading-snug tracking-tight">{title || history.untitled}</h1>
      {intent !== title && (
        <details className="mt-1 text-muted text-sm">
          <summary className="w-fit rounded py-0.5">{table.intent}</summary>
          <p className="mt-1 whitespace-pre-wrap">{intent}</p>
        </details>
      )}
    </div>
  );
}
