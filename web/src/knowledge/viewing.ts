import { createStore } from "../lib/store";

/** A document, and the place in it to open at. A citation from an earlier release has only its passage to go by. */
export interface Viewing {
  documentId: string;
  position?: number | null;
  span?: number | null;
  passage?: string;
}

export const viewing = createStore<Viewing | null>(null);
