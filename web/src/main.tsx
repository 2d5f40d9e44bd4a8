import { QueryClientProvider } from "@tanstack/react-query";
import { StrictMode } from "react";
import { createRoot } from "react-dom/client";
import { draftQuery, sessionQuery } from "./api/queries";
import { queryClient } from "./api/queryClient";
import { App } from "./app/App";
import "./styles/index.css";

// What a talk's page needs is asked for at once, and not one thing after another as its parts are drawn.
void queryClient.prefetchQuery(sessionQuery);
const [, draftId] = /^\/drafts\/([\w-]+)\/2$/.exec(location.pathname) ?? [];
if (draftId) void queryClient.prefetchQuery(draftQuery(draftId));

createRoot(document.getElementById("root") as HTMLElement).render(
  <StrictMode>
    <QueryClientProvider client={queryClient}>
      <App />
    </QueryClientProvider>
  </StrictMode>,
);
