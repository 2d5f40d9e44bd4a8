import clsx from "clsx";
import { type ComponentProps, type ReactNode, useId, useLayoutEffect, useRef } from "react";
import { useWords } from "../i18n";
import { isPlainEnter } from "../lib/keys";
import { unavailable } from "./Button";
import { Notice } from "./Notice";

const MOST_CHARACTERS = 50_000;

type Control = { id: string; "aria-describedby"?: string };
type Text<Tag extends "input" | "textarea"> = Omit<ComponentProps<Tag>, "onChange" | "value"> & {
  value: string;
  onChange: (value: string) => void;
};

export function Field({
  label,
  hint,
  children,
}: {
  label: string;
  hint?: string;
  children: (of: Control) => ReactNode;
}) {
  const id = useId();
  return (
    <div className="min-w-0">
      <label htmlFor={id} className="mb-1 block font-medium text-sm">
        {label}
      </label>
      {children({ id, "aria-describedby": hint && `${id}-hint` })}
      {hint && (
        <p id={`${id}-hint`} className="mt-1 text-[13px] text-muted">
          {hint}
        </p>
      )}
    </div>
  );
}

export function TextField({ label, hint, onChange, ...rest }: Text<"input"> & { label: string; hint?: string }) {
  return (
    <Field label={label} hint={hint}>
      {(control) => (
        <input className="field" onChange={(event) => onChange(event.target.value)} {...control} {...rest} />
      )}
    </Field>
  );
}

/** It grows with its text. Where `onEnter` is given, Shift+Enter makes a new line. */
export function TextArea({
  value,
  onChange,
  onEnter,
  className,
  ...rest
}: Text<"textarea"> & { onEnter?: () => void }) {
  const box = useRef<HTMLTextAreaElement>(null);
  useLayoutEffect(() => {
    const fit = () => box.current && fitToText(box.current);
    fit();
    addEventListener("resize", fit);
    return () => removeEventListener("resize", fit);
  });
  return (
    <textarea
      ref={box}
      value={value}
      onChange={(event) => onChange(event.target.value)}
      onKeyDown={(event) => {
        // A phone's keyboard has no Shift+Enter, so there Enter stays a new line.
        if (!onEnter || !isPlainEnter(event) || matchMedia("(pointer: coarse)").matches) return;
        event.preventDefault();
        onEnter();
      }}
      className={clsx("block resize-none", className)}
      {...rest}
    />
  );
}

export function LongField({ label, hint, ...rest }: Text<"textarea"> & { label: string; hint?: string }) {
  return (
    <Field label={label} hint={hint}>
      {(control) => <TextArea rows={2} className="field max-h-60" {...control} {...rest} />}
    </Field>
  );
}

function fitToText(box: HTMLTextAreaElement) {
  box.style.height = "auto";
  if (box.value) box.style.height = `${box.scrollHeight + box.offsetHeight - box.clientHeight}px`;
}

const isTooLong = (text: string) => text.length > MOST_CHARACTERS && [...text].length > MOST_CHARACTERS;

export const isSendable = (text: string) => text.trim() !== "" && !isTooLong(text);

/** A `maxLength` would cut a long paste short, and say nothing. */
export function LengthWarning({ text }: { text: string }) {
  const { common, locale } = useWords();
  return isTooLong(text) && <Notice tone="bad">{common.tooLong(MOST_CHARACTERS.toLocaleString(locale))}</Notice>;
}

interface ChoiceProps<T> {
  label: string;
  value: T;
  choices: Record<T & string, string>;
  onChange: (value: T) => void;
}

export function Segmented<T extends string>({ label, value, choices, onChange }: ChoiceProps<T>) {
  const name = useId();
  return (
    <div role="radiogroup" aria-label={label} className="inline-flex flex-wrap gap-0.5 rounded-lg bg-well p-0.5">
      {(Object.keys(choices) as T[]).map((choice) => (
        <label
          key={choice}
          className="relative rounded-md px-3 py-1.5 font-medium text-muted text-sm outline-accent has-checked:bg-card has-checked:text-ink has-checked:ring-1 has-checked:ring-edge has-focus-visible:outline-2"
        >
          <input
            type="radio"
            name={name}
            checked={choice === value}
            onChange={() => onChange(choice)}
            className="absolute inset-0 size-full cursor-pointer opacity-0"
          />
          {choices[choice]}
        </label>
      ))}
    </div>
  );
}

export function Tick({
  label,
  checked,
  onChange,
}: {
  label: string;
  checked: boolean;
  onChange: (is: boolean) => void;
}) {
  return (
    <label className="flex cursor-pointer items-center gap-2.5 text-sm">
      <input
        type="checkbox"
        checked={checked}
        onChange={(event) => onChange(event.target.checked)}
        className="size-4 flex-none accent-accent"
      />
      {label}
    </label>
  );
}

export function Chip({ className, disabled, ...rest }: ComponentProps<"button">) {
  return (
    <button
      type="button"
      className={clsx(
        "inline-flex min-h-9 max-w-full items-center gap-1.5 rounded-[1.125rem] border border-edge bg-card px-3.5 py-1 text-left text-sm transition-colors wrap-anywhere not-aria-disabled:hover:border-accent aria-disabled:opacity-45 aria-pressed:border-accent aria-pressed:bg-accent-soft aria-pressed:text-accent",
        className,
      )}
      {...rest}
      {...unavailable(disabled)}
    />
  );
}
