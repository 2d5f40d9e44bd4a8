import type { Worksheet, WorksheetLine } from "../api/types";
import { keptInTab } from "../lib/store";

export type Values = Record<string, number>;

/** `since` is the turn that had last set the line when the user changed it. */
type Kept = [name: string, value: number, since: number];

const parse = (text: string): Kept[] => JSON.parse(text || "[]");

/** The inputs that the user has changed, until the table takes them up. They outlast a reload of the tab. */
export function useChanges(sheetName: string, { lines = [] }: Worksheet) {
  const kept = keptInTab(`worksheet.${sheetName}`);
  function stands([name, value, since]: Kept) {
    const line = lines.find((each) => each.name === name && !each.formula);
    return line && ![...(line.history ?? []), line].some((each) => each.turn >= since && each.value === value);
  }
  const standing = parse(kept.use()).filter(stands);
  return {
    values: Object.fromEntries(standing.map(([name, value]) => [name, value])) as Values,
    set({ name, turn }: WorksheetLine, value: number) {
      kept.set(JSON.stringify([...parse(kept.get()).filter(([other]) => other !== name), [name, value, turn]]));
    },
    reset: () => kept.set(""),
  };
}
