import { useLocationProperty } from "wouter/use-browser-location";

/** A link's secret stands after the `#`, which a browser sends to no server and puts in no referrer. */
export const useSecret = () => useLocationProperty(() => location.hash.slice(1));
