import type { KeyboardEvent as ReactKeyboardEvent } from "react";

/** Safari ends the composition before the key that ended it arrives, and marks that key 229. */
export function isComposing(event: KeyboardEvent): boolean {
  return event.isComposing || event.keyCode === 229;
}

export function isPlainEnter(event: ReactKeyboardEvent): boolean {
  return event.key === "Enter" && !event.shiftKey && !isComposing(event.nativeEvent);
}

/** Escape closes an input method's candidates, and must not close the dialog with them. */
export function keepOpenWhileComposing(event: KeyboardEvent) {
  if (isComposing(event)) event.preventDefault();
}
