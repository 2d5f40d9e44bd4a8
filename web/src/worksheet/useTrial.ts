import { useQuery } from "@tanstack/react-query";
import { useEffect, useState } from "react";
import type { Worksheet } from "../api/types";
import type { Values } from "./useChanges";

const REST_MS = 300;

/** Who computes a worksheet. `name` is what its results and the changed values are kept under. */
export interface Calculator {
  name: string;
  analyse: (signal: AbortSignal) => Promise<Worksheet>;
  recalculate: (body: { values: Values; analyse: boolean }, signal?: AbortSignal) => Promise<Worksheet>;
}

/** The worksheet with the user's values: its results at once, and its analysis when the values have come to rest. */
export function useTrial(calculator: Calculator, stored: Worksheet, values: Values) {
  const version = JSON.stringify([stored.decides, stored.lines?.map(({ name, turn, value }) => [name, turn, value])]);
  const wanted = JSON.stringify(values);
  const recalculate = (given: string, analyse: boolean, signal?: AbortSignal) =>
    calculator.recalculate({ values: JSON.parse(given), analyse }, signal);
  const isChanged = wanted !== "{}";

  // One request at a time. As it ends, the next takes the newest values and skips those between.
  const [asked, setAsked] = useState(wanted);
  const quick = useQuery({
    queryKey: ["trial", calculator.name, version, asked],
    queryFn: () => recalculate(asked, false),
    enabled: asked !== "{}",
    staleTime: Number.POSITIVE_INFINITY,
    gcTime: 0,
  });
  const computed = useLast(isChanged ? quick.data : stored) ?? stored;
  if (asked !== wanted && !quick.isFetching) setAsked(wanted);

  const [rested, setRested] = useState(wanted);
  useEffect(() => {
    const timer = setTimeout(setRested, REST_MS, wanted);
    return () => clearTimeout(timer);
  }, [wanted]);
  const slow = useQuery({
    queryKey: ["analysis", calculator.name, version, wanted],
    queryFn: ({ signal }) => (isChanged ? recalculate(wanted, true, signal) : calculator.analyse(signal)),
    enabled: rested === wanted,
    staleTime: Number.POSITIVE_INFINITY,
  });
  const analysed = useLast(slow.data);

  // A failure stays up until there is an answer, or it would blink with each step of a slider.
  const failure = useLast(!isChanged || quick.data ? null : (quick.error ?? undefined));
  return {
    computed: slow.data ?? computed,
    analysed,
    isStale: !slow.data,
    error: slow.data ? null : (failure ?? slow.error),
    retry: () => Promise.all([isChanged && quick.refetch(), slow.refetch()]),
  };
}

/** The last value that was not undefined. */
function useLast<T>(value: T | undefined): T | undefined {
  const [last, setLast] = useState(value);
  if (value !== undefined && value !== last) setLast(value);
  return value === undefined ? last : value;
}
