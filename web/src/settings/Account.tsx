import { useMutation } from "@tanstack/react-query";
import { LogOut } from "lucide-react";
import { api, ok } from "../api/client";
import { useSession } from "../api/queries";
import { disownTabs } from "../app/tabOwner";
import { theme } from "../app/theme";
import { language, useWords } from "../i18n";
import { Button } from "../ui/Button";
import { Segmented } from "../ui/fields";
import { Badge } from "../ui/Notice";

const ROW = "flex flex-wrap items-center justify-between gap-3 p-4";

export function Account() {
  const { account } = useWords();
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
          <Button icon={LogOut} busy={signOut.isPending} onClick={() => signOut.mutate()}>
            {account.signOut}
          </Button>
        </div>
      ) : (
        <div className="space-y-1 p-4">
          <h2 className="font-medium">{account.open}</h2>
          <p className="text-muted text-sm">{account.openBody}</p>
          <code className="mt-2 block rounded-lg bg-well px-3 py-2 text-sm">roundtable users add NAME --admin</code>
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
