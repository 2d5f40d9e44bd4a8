import { useMutation } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { SHOWN_INLINE } from "../api/queryClient";
import { useWords } from "../i18n";
import { FormDialog } from "./Dialog";

interface Props {
  title: string;
  action?: string;
  remove: () => Promise<unknown>;
  onClose: () => void;
  children?: ReactNode;
}

export function ConfirmDelete({ title, action, remove, onClose, children }: Props) {
  const { common, settings } = useWords();
  const submission = useMutation({ mutationFn: remove, onSuccess: onClose, meta: SHOWN_INLINE });
  return (
    <FormDialog danger size="small" action={action ?? common.delete} {...{ title, submission, onClose }}>
      <p className="text-muted">{children ?? settings.cannotUndo}</p>
    </FormDialog>
  );
}
