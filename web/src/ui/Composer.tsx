import { ArrowUp } from "lucide-react";
import { useWords } from "../i18n";
import { type Tray, TrayButton, TrayFiles } from "../knowledge/Tray";
import { keptInTab } from "../lib/store";
import { IconButton } from "./Button";
import { isSendable, LengthWarning, TextArea } from "./fields";

interface Props {
  /** What unsent text is kept under. */
  name: string;
  label: string;
  placeholder: string;
  busy: boolean;
  tray?: Tray;
  /** Whether its files may be sent with no words. */
  filesSuffice?: boolean;
  /** The text stays in the box unless this succeeds. */
  onSend: (text: string) => Promise<unknown>;
}

export function Composer({ name, label, placeholder, busy, tray, filesSuffice, onSend }: Props) {
  const { common } = useWords();
  const kept = keptInTab(name);
  const text = kept.use();
  const hasFilesAlone = filesSuffice && !text.trim() && Boolean(tray?.files.length);
  const maySend = (isSendable(text) || hasFilesAlone) && !tray?.isReading;
  function send() {
    if (busy || !maySend) return;
    function clearWhatWasSent() {
      if (kept.get().startsWith(text)) kept.set(kept.get().slice(text.length));
    }
    onSend(text).then(clearWhatWasSent, () => undefined);
  }
  return (
    <div className="space-y-2">
      {tray && <TrayFiles tray={tray} />}
      <div className="flex items-end gap-2 rounded-xl border border-edge bg-card p-1.5 pl-3 outline-accent has-[textarea:focus]:outline-2">
        <TextArea
          rows={1}
          aria-label={label}
          placeholder={placeholder}
          value={text}
          onChange={kept.set}
          onEnter={send}
          className="max-h-40 min-w-0 flex-1 py-1.5 text-base leading-6 outline-none sm:text-[15px]"
        />
        {tray && <TrayButton tray={tray} />}
        <IconButton look="primary" icon={ArrowUp} label={common.send} busy={busy} disabled={!maySend} onClick={send} />
      </div>
      <LengthWarning text={text} />
    </div>
  );
}
