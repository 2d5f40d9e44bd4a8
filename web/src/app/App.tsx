import { Component, lazy, type ReactNode, Suspense, useEffect } from "react";
import { Redirect, useRoute } from "wouter";
import { useModels, useSession } from "../api/queries";
import { OpenChainDialog } from "../chain/ChainDialog";
import { Workspace } from "../draft/Workspace";
import { useWords } from "../i18n";
import { viewing } from "../knowledge/viewing";
import { needsFirstModel, welcome } from "../settings/firstVisit";
import { OpenSourceDialog } from "../sources/SourceDialog";
import { Button } from "../ui/Button";
import { Awaited, Centered } from "../ui/Notice";
import { Toasts } from "../ui/toasts";
import { Header } from "./Header";
import { useNotifications } from "./notifications";
import { SignIn } from "./SignIn";
import { useIsOwnTab } from "./tabOwner";
import { useTabTitle } from "./title";

// Apart from the first load, which is held to a size.
const AskPage = lazy(() => import("../ask/AskPage"));
const DecisionsPage = lazy(() => import("../decisions/DecisionsPage"));
const Join = lazy(() => import("./Join"));
const KnowledgePage = lazy(() => import("../knowledge/KnowledgePage"));
const SettingsPage = lazy(() => import("../settings/SettingsPage"));
const SharedPage = lazy(() => import("../share/SharedPage"));
const Viewer = lazy(() => import("../knowledge/Viewer"));

export function App() {
  const { locale } = useWords();
  const [isShared] = useRoute("/shared");
  const [isJoining] = useRoute("/join");
  useEffect(() => {
    document.documentElement.lang = locale;
  }, [locale]);
  if (!isShared && !isJoining) return <UsersApp />;
  return <Shell signedIn={false}>{isShared ? <SharedPage /> : <Join />}</Shell>;
}

function UsersApp() {
  const session = useSession();
  const isOwnTab = useIsOwnTab(session.data?.signInEnabled ? session.data.userId : undefined);
  if (!isOwnTab) return null;
  return (
    <Shell signedIn={Boolean(session.data)}>
      {session.data ? <Pages /> : session.data === null ? <SignIn /> : <Awaited query={session} />}
    </Shell>
  );
}

function Shell({ signedIn, children }: { signedIn: boolean; children: ReactNode }) {
  return (
    <div className="flex min-h-dvh flex-col">
      <Header signedIn={signedIn} />
      <main id="content" tabIndex={-1} className="flex flex-1 flex-col outline-none">
        <LastResort>
          <Suspense fallback={<Awaited />}>{children}</Suspense>
        </LastResort>
      </main>
      <Toasts />
    </div>
  );
}

function Pages() {
  useTabTitle();
  useNotifications();
  const viewed = viewing.use();
  return (
    <>
      <Suspense fallback={<Awaited />}>
        <Page />
      </Suspense>
      <OpenChainDialog />
      <OpenSourceDialog />
      <Suspense>{viewed && <Viewer {...viewed} />}</Suspense>
    </>
  );
}

function Page() {
  const [, settings] = useRoute("/settings/:tab?");
  const [, draft] = useRoute("/drafts/:id/:step?");
  const [, ask] = useRoute("/ask/:id?");
  const [, decisions] = useRoute("/decisions/:id?");
  const [isKnowledge] = useRoute("/knowledge");
  const models = useModels();
  const isAdmin = useSession().data?.admin;
  const isFirstVisit = welcome.use() === "unseen";
  if (settings) return <SettingsPage tab={settings.tab} />;
  if (decisions) return <DecisionsPage draftId={decisions.id} />;
  if (isKnowledge) return <KnowledgePage />;
  if (!draft && !ask?.id && isAdmin && isFirstVisit) {
    if (!models.isFetched) return <Awaited />;
    if (needsFirstModel(models.data)) return <Redirect to="/settings/models" state={{ toAsk: Boolean(ask) }} replace />;
  }
  if (ask) return <AskPage threadId={ask.id} />;
  return <Workspace draftId={draft?.id} step={draft?.step} />;
}

class LastResort extends Component<{ children: ReactNode }> {
  state = { failed: false };
  static getDerivedStateFromError = () => ({ failed: true });
  render = () => (this.state.failed ? <Crashed /> : this.props.children);
}

function Crashed() {
  const { common } = useWords();
  return (
    <Centered>
      <p role="alert">{common.crashed}</p>
      <Button onClick={() => location.reload()}>{common.tryAgain}</Button>
    </Centered>
  );
}
