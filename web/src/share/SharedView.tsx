import clsx from "clsx";
import type { ComponentProps, ReactNode } from "react";
import type { View, Worksheet } from "../api/types";
import { useWorksheetWords } from "../i18n/worksheet";
import { ReportFrame } from "../report/ReportFrame";
import { Button } from "../ui/Button";
import type { Changed } from "../worksheet/Sheet";
import { SheetPanel } from "../worksheet/SheetPanel";
import type { Calculator } from "../worksheet/useTrial";

interface Props {
  page: ComponentProps<typeof ReportFrame>["page"];
  view: View;
  worksheet?: Worksheet;
  calculator: Calculator;
  children?: ReactNode;
}

/** What a link shows. Its owner's preview is this too. */
export function SharedView({ page, view, worksheet, calculator, children }: Props) {
  const hasSheet = Boolean(worksheet?.lines?.length);
  return (
    <div className={clsx("flex flex-col gap-x-6", hasSheet && "grid-cols-[minmax(0,1fr)_25rem] lg:grid")}>
      <div className="mx-auto w-full max-w-5xl space-y-4 pb-6">
        <ReportFrame
          page={page}
          grows={view === "brief"}
          className={clsx("card min-h-96 overflow-hidden", view === "full" && "h-[calc(100dvh-12rem)]")}
        />
        {children}
      </div>
      {worksheet && hasSheet && (
        <SheetPanel calculator={calculator} stored={worksheet} footer={(changed) => <OnlyHere {...changed} />} />
      )}
    </div>
  );
}

function OnlyHere({ onReset }: Changed) {
  const words = useWorksheetWords();
  return (
    <div className="flex flex-none items-center justify-between gap-2 border-t px-5 py-2">
      <p className="text-muted text-xs">{words.onlyHere}</p>
      <Button look="quiet" onClick={onReset}>
        {words.resetAll}
      </Button>
    </div>
  );
}
