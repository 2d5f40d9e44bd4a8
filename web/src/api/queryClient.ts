import { MutationCache, QueryCache, QueryClient } from "@tanstack/react-query";
import { explain } from "../i18n";
import { toast } from "../ui/toasts";
import { hasCode, mayPass } from "./client";

/** For a mutation whose form shows the error itself, in place of a toast. */
export const SHOWN_INLINE = { inline: true };

export function recheckSession() {
  void queryClient.invalidateQueries({ queryKey: ["session"] });
}

export const queryClient: QueryClient = new QueryClient({
  // A service on this machine answers even when the browser thinks that it is offline.
  defaultOptions: {
    queries: { networkMode: "always", retry: (failures, error) => mayPass(error) && failures < 2 },
    mutations: { networkMode: "always" },
  },
  queryCache: new QueryCache({
    onError(error) {
      if (hasCode(error, "sign_in_needed")) recheckSession();
    },
  }),
  mutationCache: new MutationCache({
    onError(error, _variables, _result, mutation) {
      if (!mutation.meta?.inline) toast(explain(error), "bad");
      if (hasCode(error, "sign_in_needed")) recheckSession();
    },
  }),
});
