import { ChevronRight } from "lucide-react";
import type { ReactNode } from "react";

export function Folded({ label, open, children }: { label: ReactNode; open?: boolean; children: ReactNode }) {
  return (
    <details open={open} className="group text-muted text-sm">
      <summary className="flex w-fit max-w-full list-none items-center gap-1 rounded py-0.5 [&::-webkit-details-marker]:hidden">
        <ChevronRight size={14} className="transition group-open:rotate-90" />
        {label}
      </summary>
      <div className="mt-1 ml-1.5 border-l pl-3">{children}</div>
    </details>
  );
}
