import clsx from "clsx";
import { LoaderCircle, type LucideIcon } from "lucide-react";
import type { ComponentProps } from "react";

const LOOKS = {
  primary: "bg-accent text-on-accent not-aria-disabled:hover:opacity-90",
  plain: "border border-edge bg-card not-aria-disabled:hover:bg-well",
  quiet: "text-muted not-aria-disabled:hover:bg-well not-aria-disabled:hover:text-ink",
  danger: "bg-bad text-card not-aria-disabled:hover:opacity-90",
};
const BASE =
  "inline-flex h-9 flex-none items-center justify-center rounded-lg transition-colors aria-disabled:opacity-45";

type Look = keyof typeof LOOKS;
type Props = ComponentProps<"button"> & { look?: Look; icon?: LucideIcon; busy?: boolean };

/** For links that look like buttons. */
export const buttonClass = (look: Look = "plain") =>
  clsx(BASE, "gap-1.5 whitespace-nowrap px-3.5 font-medium text-sm", LOOKS[look]);
export const iconButtonClass = (look: Look = "quiet") => clsx(BASE, "w-9", LOOKS[look]);

export function Spinner({ size = 16 }: { size?: number }) {
  return <LoaderCircle size={size} className="animate-spin" />;
}

/** In place of `disabled`, which would drop the focus of a button that has it. */
export const unavailable = (is: boolean | undefined): ComponentProps<"button"> =>
  is ? { "aria-disabled": true, tabIndex: -1, onClick: (event) => event.preventDefault() } : {};

export function Button({ look, icon: Icon, busy, disabled, className, children, ...rest }: Props) {
  return (
    <button type="button" className={clsx(buttonClass(look), className)} {...rest} {...unavailable(disabled || busy)}>
      {busy ? <Spinner /> : Icon && <Icon size={16} />}
      {children}
    </button>
  );
}

export function IconButton({
  look,
  icon: Icon,
  label,
  busy,
  disabled,
  className,
  ...rest
}: Props & { icon: LucideIcon; label: string }) {
  return (
    <button
      type="button"
      aria-label={label}
      title={label}
      className={clsx(iconButtonClass(look), className)}
      {...rest}
      {...unavailable(disabled || busy)}
    >
      {busy ? <Spinner /> : <Icon size={17} />}
    </button>
  );
}
