import clsx from "clsx";
import { Link, Redirect } from "wouter";
import { useSession } from "../api/queries";
import { usePageTitle } from "../app/title";
import { useWords } from "../i18n";
import { Account } from "./Account";
import { Chains } from "./Chains";
import { Models } from "./Models";
import { Notices } from "./Notices";
import { People } from "./People";
import { Seats } from "./Seats";

const TABS = { seats: Seats, chains: Chains, models: Models, people: People, notices: Notices, account: Account };

export default function SettingsPage({ tab }: { tab?: string }) {
  const { settings } = useWords();
  usePageTitle(settings.title);
  const isAdmin = useSession().data?.admin;
  const names = (Object.keys(TABS) as (keyof typeof TABS)[]).filter((name) => isAdmin || name !== "people");
  const current = names.find((name) => name === tab);
  if (!current) return <Redirect to="/settings/seats" replace />;
  const Tab = TABS[current];
  return (
    <div className="mx-auto w-full max-w-3xl px-4 pt-6 pb-16 sm:pt-10">
      <h1 className="font-semibold text-2xl tracking-tight">{settings.title}</h1>
      <nav
        aria-label={settings.title}
        className="mt-3 mb-6 flex flex-wrap gap-x-2.5 border-b max-sm:text-sm sm:gap-x-6"
      >
        {names.map((name) => (
          <Link
            key={name}
            href={`/settings/${name}`}
            aria-current={name === current ? "page" : undefined}
            className={clsx(
              "-mb-px border-b-2 py-2.5 text-center font-medium",
              name === current ? "border-accent" : "border-transparent text-muted hover:text-ink",
            )}
          >
            {settings.tabs[name]}
          </Link>
        ))}
      </nav>
      <Tab />
    </div>
  );
}
