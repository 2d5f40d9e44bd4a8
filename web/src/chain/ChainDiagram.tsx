import clsx from "clsx";
import { Check } from "lucide-react";
import { useEffect, useRef } from "react";
import { useWords } from "../i18n";
import { tint } from "../seats/looks";
import type { Stage } from "./stages";

export function ChainDiagram({ stages }: { stages: Stage[] }) {
  const { chain, table } = useWords();
  const scroller = useRef<HTMLElement>(null);
  const activeId = stages.find((stage) => stage.state === "active")?.id;
  useEffect(() => {
    const box = scroller.current;
    const active = activeId && box?.querySelector<HTMLElement>("[data-state=active]");
    if (!box || !active) return;
    const keepCentred = new ResizeObserver(() => {
      box.scrollLeft = active.offsetLeft + (active.offsetWidth - box.clientWidth) / 2;
    });
    keepCentred.observe(box);
    return () => keepCentred.disconnect();
  }, [activeId]);
  return (
    <section
      ref={scroller}
      aria-label={table.chain}
      tabIndex={0}
      className="relative flex-none overflow-x-auto scroll-smooth -outline-offset-2"
    >
      <ol className="mx-auto flex w-max px-6 pt-10 pb-7 sm:pt-16 sm:pb-12">
        {stages.map(({ id, name, state, icon: Icon, hue }, index) => (
          <li
            key={id}
            data-stage={id}
            data-state={state}
            aria-current={state === "active" ? "step" : undefined}
            className="seat relative flex w-32 flex-col items-center text-center sm:w-34"
            style={tint({ hue })}
          >
            {(index > 0 || state === "active") && (
              <svg
                aria-hidden="true"
                className={clsx(
                  "chain-line absolute top-7 right-[calc(50%+2.7rem)] h-2",
                  index ? "w-[calc(100%-5.4rem)]" : "w-8",
                )}
              >
                <line x1="0" x2="100%" y1="50%" y2="50%" />
              </svg>
            )}
            <span className="chain-node">
              {state === "active" && <span className="chain-ring" />}
              <Icon size={26} strokeWidth={1.75} />
              {state === "done" && (
                <span className="absolute -right-1 -bottom-1 grid size-6 place-items-center rounded-full border-2 border-card bg-(--seat-fill) text-card">
                  <Check size={12} strokeWidth={3.5} />
                </span>
              )}
            </span>
            <span
              title={name}
              className={clsx(
                "mt-4 line-clamp-2 max-w-full px-2 text-sm leading-snug",
                state === "pending" ? "text-muted" : "font-semibold",
              )}
            >
              {name}
            </span>
            <span className={clsx("text-xs", state === "active" ? "text-(--seat)" : "text-muted")}>
              {chain.states[state]}
            </span>
          </li>
        ))}
      </ol>
    </section>
  );
}
