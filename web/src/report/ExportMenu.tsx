import * as Popover from "@radix-ui/react-popover";
import { Download, Printer } from "lucide-react";
import type { Version, View } from "../api/types";
import { PrefectLink } from "../app/PrefectLink";
import { useReportWords } from "../i18n/report";
import { Button, buttonClass } from "../ui/Button";

interface Props {
  draftId: string;
  version: Version;
  view: View;
  onPrint: () => void;
}

/** Of the view and the version that are shown. */
export function ExportMenu({ draftId, version, view, onPrint }: Props) {
  const words = useReportWords();
  const address = `/api/roundtable-drafts/${encodeURIComponent(draftId)}/report?view=${view}&revision=${version.revision}`;
  return (
    <Popover.Root>
      <Popover.Trigger asChild>
        <Button look="quiet" icon={Download}>
          {words.export}
        </Button>
      </Popover.Trigger>
      <Popover.Portal>
        <Popover.Content
          aria-label={words.export}
          align="end"
          sideOffset={6}
          collisionPadding={8}
          className="z-40 flex animate-rise flex-col rounded-xl border bg-card p-1.5 shadow-float outline-none *:justify-start! *:text-ink"
        >
          <Button look="quiet" icon={Printer} onClick={onPrint}>
            {words.print}
          </Button>
          {Object.entries({ docx: "Word", html: words.page, md: "Markdown", json: "JSON" }).map(([format, label]) => (
            <a key={format} href={`${address}&format=${format}`} download className={buttonClass("quiet")}>
              <Download size={16} />
              {label}
            </a>
          ))}
          {version.jobId && <PrefectLink jobId={version.jobId} />}
        </Popover.Content>
      </Popover.Portal>
    </Popover.Root>
  );
}
