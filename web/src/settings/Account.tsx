import { useMutation } from "@tanstack/react-query";
import { KeyRound, LogOut } from "lucide-react";
import { useState } from "react";
import { Link } from "wouter";
import { api, ok } from "../api/client";
import { refresh, useSession } from "../api/queries";
import { SHOWN_INLINE } from "../api/queryClient";
import { disownTabs } from "../app/tabOwner";
import { theme } from "../app/theme";
import { language, useWords } from "../i18n";
import { usePeopleWords } from "../i18n/people";
import { Button, buttonClass } from "../ui/Button";
import { FormDialog } from "../ui/Dialog";
import { Segmented, TextField } from "../ui/fields";
import { Badge } from "../ui/Notice";
import { toast } from "../ui/toasts";
import { NewPassword } from "./NewPassword";
import { Tokens } from "./Tokens";

const ROW = "flex flex-wrap items-center justify-between gap-3 p-4";

export function Account() {
  return (
    <div className="space-y-8">
      <Preferences />
      {useSession().data?.signInEnabled && <Tokens />}
    </div>
  );
}

function Preferences() {
  const { account } = useWords();
  const words = usePeopleWords();
  const [isChanging, setChanging] = useState(false);
  const session = useSession().data;
  const signOut = useMutation({
    mutationFn: () => ok(api.DELETE("/api/session")),
    onSuccess: disownTabs,
  });
  return (
    <div className="card divide-y">
      {session?.signInEnabled ? (
        <div className={ROW}>
          <h2 className="flex items-center gap-2 font-medium">
            {account.signedIn(session.userId)}
            {session.admin && <Badge tone="good">{account.admin}</Badge>}
          </h2>
          <Button icon={KeyRound} className="sm:ml-auto" onClick={() => setChanging(true)}>
            {session.hasPassword ? words.changePassword : words.setPassword}
          </Button>
          {isChanging && <PasswordForm hasOne={session.hasPassword} onClose={() => setChanging(false)} />}
          <Button icon={LogOut} busy={signOut.isPending} onClick={() => signOut.mutate()}>
            {account.signOut}
          </Button>
        </div>
      ) : (
        <div className="space-y-1 p-4">
          <h2 className="font-medium">{account.open}</h2>
          <p className="text-muted text-sm">{account.openBody}</p>
          <Link href="/settings/people" className={`${buttonClass()} mt-2`}>
            {words.firstAdmin}
          </Link>
        </div>
      )}
      <div className={ROW}>
        <h2 className="font-medium">{account.language}</h2>
        <Segmented
          label={account.language}
          value={language.use()}
          choices={{ zh: "中文", en: "English" }}
          onChange={language.set}
        />
      </div>
      <div className={ROW}>
        <h2 className="font-medium">{account.theme}</h2>
        <Segmented label={account.theme} value={theme.use()} choices={account.themes} onChange={theme.set} />
      </div>
    </div>
  );
}

function PasswordForm({ hasOne, onClose }: { hasOne: boolean; onClose: () => void }) {
  const words = usePeopleWords();
  const [current, setCurrent] = useState("");
  const [password, setPassword] = useState("");
  const submission = useMutation({
    async mutationFn() {
      await ok(api.PUT("/api/session/password", { body: { current, password } }));
      toast(words.passwordChanged);
      await refresh("session");
      onClose();
    },
    meta: SHOWN_INLINE,
  });
  return (
    <FormDialog size="small" title={hasOne ? words.changePassword : words.setPassword} {...{ submission, onClose }}>
      {hasOne && (
        <TextField
          label={words.currentPassword}
          type="password"
          autoComplete="current-password"
          required
          value={current}
          onChange={setCurrent}
        />
      )}
      <NewPassword label={words.newPassword} value={password} onChange={setPassword} />
    </FormDialog>
  );
}
