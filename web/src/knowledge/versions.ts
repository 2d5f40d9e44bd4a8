import type { KnownDocument } from "../api/types";

/** The ids of the documents whose name a newer one has too. They come newest first. */
export function earlierVersions(documents: KnownDocument[]): Set<string> {
  const newest = new Map(documents.toReversed().map(({ fileName, id }) => [fileName, id]));
  return new Set(documents.filter(({ fileName, id }) => newest.get(fileName) !== id).map(({ id }) => id));
}
