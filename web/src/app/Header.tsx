import clsx from "clsx";
import { BookOpen, CalendarCheck, type LucideIcon, MessagesSquare, Moon, Plus, Settings, Sun } from "lucide-react";
import { Link, useLocation } from "wouter";
import { HistoryMenu } from "../history/HistoryMenu";
import { language, useWords } from "../i18n";
import { Button, buttonClass, IconButton, iconButtonClass } from "../ui/Button";
import mark from "./mark.svg";
import { isDark, theme } from "./theme";

export function Header({ signedIn }: { signedIn: boolean }) {
  const { product, header } = useWords();
  const other = language.use() === "zh" ? "en" : "zh";
  const dark = isDark.use();
  return (
    <header className="sticky top-0 z-30 border-b bg-paper">
      <a
        href="#content"
        className="absolute top-2 left-2 z-10 -translate-y-20 rounded-lg bg-card px-3 py-2 focus:translate-y-0"
      >
        {header.skip}
      </a>
      <div className="mx-auto flex h-14 max-w-6xl items-center px-1.5 sm:gap-1 sm:px-6">
        <Link
          href="/"
          className={clsx(
            "mr-auto flex items-center justify-center gap-2.5 rounded-lg font-semibold text-[17px] tracking-tight",
            signedIn && "max-[23rem]:hidden", // New leads to the same place.
          )}
        >
          <img src={mark} alt="" className="size-7" />
          <span className="max-[30rem]:sr-only">{product}</span>
        </Link>
        {signedIn && (
          <>
            <Place href="/" icon={Plus} label={header.new} />
            <Place href="/ask" icon={MessagesSquare} label={header.ask} />
            <Place href="/knowledge" icon={BookOpen} label={header.knowledge} />
            <Place href="/decisions" icon={CalendarCheck} label={header.decisions} />
            <HistoryMenu />
            <Link
              href="/settings/seats"
              aria-label={header.settings}
              title={header.settings}
              className={iconButtonClass()}
            >
              <Settings size={17} />
            </Link>
          </>
        )}
        <Button look="quiet" lang={other} className="px-2!" onClick={() => language.set(other)}>
          {header.otherLanguage}
        </Button>
        <IconButton
          icon={dark ? Sun : Moon}
          label={dark ? header.toLight : header.toDark}
          onClick={() => theme.set(dark ? "light" : "dark")}
          className={clsx(signedIn && "max-[27rem]:hidden")} // Settings has it too.
        />
      </div>
    </header>
  );
}

function Place({ href, icon: Icon, label }: { href: string; icon: LucideIcon; label: string }) {
  const [location] = useLocation();
  return (
    <Link
      href={href}
      title={label}
      aria-current={href !== "/" && location.startsWith(href) ? "page" : undefined}
      className={clsx(buttonClass("quiet"), "aria-[current]:bg-well aria-[current]:text-ink max-lg:px-2.5")}
    >
      <Icon size={17} />
      <span className="max-lg:sr-only">{label}</span>
    </Link>
  );
}
