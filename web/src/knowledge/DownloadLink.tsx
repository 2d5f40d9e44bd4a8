import { useMutation } from "@tanstack/react-query";
import type { ComponentProps } from "react";
import { documentOrNull, refresh } from "../api/queries";
import { documentUrl } from "../app/paths";
import { useWords } from "../i18n";
import { toast } from "../ui/toasts";

/** A page is not told when a download fails, so this first asks whether the document is still there. */
export function DownloadLink({ documentId, ...rest }: ComponentProps<"a"> & { documentId: string }) {
  const { deleted } = useWords().knowledge;
  const href = documentUrl(documentId);
  const download = useMutation({
    mutationFn: () => documentOrNull(documentId),
    onSuccess(found) {
      if (found) return Object.assign(document.createElement("a"), { href, download: "" }).click();
      toast(deleted, "bad");
      void refresh("documents");
    },
  });
  return (
    <a
      href={href}
      download
      onClick={(event) => {
        event.preventDefault();
        if (!download.isPending) download.mutate();
      }}
      {...rest}
    />
  );
}
