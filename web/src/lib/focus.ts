/** A page that arrives late must not take the focus from an open menu, which would close. */
export function mayTakeFocus(): boolean {
  return !document.activeElement?.closest("[role=dialog]");
}

/** Notes where the focus is. The function given back returns it there, or to the nearest thing that is left. */
export function holdPlace(): () => void {
  const places: (HTMLElement | null)[] = [];
  for (let at = document.activeElement; at instanceof HTMLElement && at !== document.body; at = at.parentElement) {
    places.push(at);
    // A menu lies apart from the button that opens it.
    if (at.id) places.push(document.querySelector(`[aria-controls="${CSS.escape(at.id)}"]`));
  }
  return () => {
    if (document.activeElement !== document.body) return; // A new page or dialog has taken it.
    const place = [...places, document.getElementById("content")].find((each) => each?.getClientRects().length);
    if (place && place.tabIndex < 0 && !place.hasAttribute("tabindex")) {
      place.tabIndex = -1;
      place.dataset.standsIn = "";
    }
    place?.focus({ preventScroll: true });
  };
}
