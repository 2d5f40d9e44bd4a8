import { useQuery } from "@tanstack/react-query";
import clsx from "clsx";
import { type Ref, useEffect, useState } from "react";
import { api, ofDraft, ok } from "../api/client";
import type { View } from "../api/types";
import { useWords } from "../i18n";
import { Awaited } from "../ui/Notice";

export function useReportPage(draftId: string, revision: number, view: View) {
  const params = { ...ofDraft(draftId).params, query: { revision, view } };
  return useQuery({
    queryKey: ["report", draftId, revision, view],
    queryFn: () => ok(api.GET("/api/roundtable-drafts/{draft_id}/report", { params, parseAs: "text" })),
    staleTime: Number.POSITIVE_INFINITY,
  });
}

interface Props {
  page: { data?: string; error: unknown; refetch: () => unknown };
  /** As high as its page, which then scrolls with ours. */
  grows?: boolean;
  className: string;
  ref?: Ref<HTMLIFrameElement>;
}

/**
 * No script runs in it. It is framed from a blob of our own origin, since the report's own address is
 * sandboxed so tightly that it could not be printed from here.
 */
export function ReportFrame({ page, grows, className, ref }: Props) {
  const { report } = useWords();
  const [address, setAddress] = useState<string>();
  useEffect(() => {
    if (!page.data) return;
    const made = URL.createObjectURL(new Blob([page.data], { type: "text/html;charset=utf-8" }));
    setAddress(made);
    return () => URL.revokeObjectURL(made);
  }, [page.data]);
  return (
    <div className={clsx("grid", className)}>
      {address ? (
        <iframe
          key={address}
          ref={ref}
          title={report.frame}
          src={address}
          sandbox="allow-same-origin allow-modals allow-popups allow-popups-to-escape-sandbox"
          onLoad={({ currentTarget: frame }) => {
            openLinksOutside(frame);
            if (grows) growWithPage(frame);
          }}
          className="size-full"
        />
      ) : (
        <Awaited query={page} />
      )}
    </div>
  );
}

/** The page's policy lets nothing from another host into the frame. */
function openLinksOutside(frame: HTMLIFrameElement) {
  for (const link of frame.contentDocument?.querySelectorAll("a:not([href^='#'])") ?? [])
    link.setAttribute("target", "_blank");
}

function growWithPage(frame: HTMLIFrameElement) {
  const page = frame.contentDocument?.documentElement;
  if (!page) return;
  const fit = () => frame.style.setProperty("height", `${Math.ceil(page.getBoundingClientRect().height)}px`);
  new ResizeObserver(() => requestAnimationFrame(fit)).observe(page);
  fit();
}
