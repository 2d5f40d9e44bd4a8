/** A page that arrives late must not take the focus from an open menu, which would close. */
export function mayTakeFocus(): boolean {
  return !document.activeElement?.closest("[role=dialog]");
}
