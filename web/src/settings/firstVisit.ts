import type { Model } from "../api/types";
import { preference } from "../lib/store";

export const welcome = preference("welcome", ["unseen", "seen"], "unseen");

export const needsFirstModel = (models: Model[] | undefined) => Boolean(models?.every((model) => model.local));

/** Where the visitor was going when the welcome came in between. */
export const wayOn = () => (history.state?.toAsk ? "/ask" : "/");
