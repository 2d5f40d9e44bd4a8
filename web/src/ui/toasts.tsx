import { CircleAlert, CircleCheck } from "lucide-react";
import { createStore } from "../lib/store";

const SHOWN_MS = 7000;

const shown = createStore<{ text: string; tone: "good" | "bad" } | null>(null);
let timer: number | undefined;

export function toast(text: string, tone: "good" | "bad" = "good") {
  shown.set({ text, tone });
  clearTimeout(timer);
  timer = setTimeout(() => shown.set(null), SHOWN_MS);
}

export function Toasts() {
  const now = shown.use();
  const Icon = now?.tone === "bad" ? CircleAlert : CircleCheck;
  return (
    <div
      role="status"
      aria-live="polite"
      className="pointer-events-none fixed inset-x-4 top-18 z-50 flex justify-center"
    >
      {now && (
        <p className="flex max-w-xl animate-rise gap-2.5 rounded-xl bg-ink px-4 py-2.5 text-paper text-sm shadow-float">
          <Icon size={17} className="mt-px" />
          <span className="min-w-0">{now.text}</span>
        </p>
      )}
    </div>
  );
}
