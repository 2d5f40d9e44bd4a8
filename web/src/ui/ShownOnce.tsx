import { Check, Copy } from "lucide-react";
import { useState } from "react";
import { useWords } from "../i18n";
import { Button } from "./Button";
import { Field } from "./fields";

const takeFocus = (field: HTMLInputElement | null) => field?.focus();

/** A link or a token that cannot be shown again. A page served without TLS has no clipboard, so it is selected too. */
export function ShownOnce({ label, hint, secret }: { label: string; hint: string; secret: string }) {
  const { common } = useWords();
  const [copied, setCopied] = useState<string>();
  return (
    <div className="rounded-xl bg-accent-soft p-3">
      <Field label={label} hint={hint}>
        {(control) => (
          <div className="flex gap-2">
            <input
              {...control}
              readOnly
              ref={takeFocus}
              value={secret}
              onFocus={(event) => event.target.select()}
              className="field h-9 min-w-0 py-0 font-mono text-sm"
            />
            {navigator.clipboard && (
              <Button
                icon={copied === secret ? Check : Copy}
                onClick={() => navigator.clipboard.writeText(secret).then(() => setCopied(secret))}
              >
                {copied === secret ? common.copied : common.copy}
              </Button>
            )}
          </div>
        )}
      </Field>
    </div>
  );
}
