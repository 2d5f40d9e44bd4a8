import * as Radix from "@radix-ui/react-dialog";
import { ChevronRight, SlidersHorizontal, X } from "lucide-react";
import { type ComponentProps, useSyncExternalStore } from "react";
import { useWords } from "../i18n";
import { useWorksheetWords } from "../i18n/worksheet";
import { keepOpenWhileComposing } from "../lib/keys";
import { IconButton } from "../ui/Button";
import { Sheet } from "./Sheet";

const WIDE = matchMedia("(width >= 64rem)");

function onResize(listener: () => void) {
  WIDE.addEventListener("change", listener);
  return () => WIDE.removeEventListener("change", listener);
}

/** Beside the talk or the report on a wide screen. On a narrow one, a bar above them that opens it. */
export function SheetPanel(props: Omit<ComponentProps<typeof Sheet>, "heading">) {
  const words = useWorksheetWords();
  const { common } = useWords();
  const isWide = useSyncExternalStore(onResize, () => WIDE.matches);
  const title = (
    <span className="flex items-center gap-2 font-semibold text-sm">
      <SlidersHorizontal size={15} className="text-accent" />
      {words.title}
    </span>
  );
  if (isWide) {
    return (
      <aside
        aria-label={words.title}
        className="card sticky top-18 mb-4 flex max-h-[calc(100dvh-var(--above,5.5rem))] flex-col self-start overflow-clip"
      >
        <Sheet {...props} heading={<h2>{title}</h2>} />
      </aside>
    );
  }
  return (
    <Radix.Root>
      <Radix.Trigger className="sticky top-14 z-20 order-first -mx-4 mb-2 flex h-11 flex-none items-center gap-1 bg-accent-soft px-4 -outline-offset-2 sm:-mx-6 sm:px-6">
        {title}
        <span className="ml-auto text-accent text-sm">{words.open}</span>
        <ChevronRight size={15} className="text-accent" />
      </Radix.Trigger>
      <Radix.Portal>
        <Radix.Overlay className="fixed inset-0 z-40 bg-[rgb(0_0_0/0.4)]">
          <Radix.Content
            aria-describedby={undefined}
            onEscapeKeyDown={keepOpenWhileComposing}
            className="ml-auto flex h-full max-w-lg animate-rise flex-col bg-card shadow-float outline-none"
          >
            <Sheet
              {...props}
              heading={<Radix.Title>{title}</Radix.Title>}
              actions={
                <>
                  {props.actions}
                  <Radix.Close asChild>
                    <IconButton icon={X} label={common.close} />
                  </Radix.Close>
                </>
              }
            />
          </Radix.Content>
        </Radix.Overlay>
      </Radix.Portal>
    </Radix.Root>
  );
}
