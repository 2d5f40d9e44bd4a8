import createClient from "openapi-fetch";
import type { paths } from "./schema";
import type { Draft } from "./types";

export const api = createClient<paths>();

/** Status 0 is a request that got no answer. */
export class ApiError extends Error {
  constructor(
    readonly status: number,
    readonly code: string,
    detail: string,
    readonly body?: unknown,
  ) {
    super(detail);
  }
}

export function hasCode(error: unknown, ...codes: string[]): boolean {
  return error instanceof ApiError && codes.includes(error.code);
}

export function mayPass(error: unknown): boolean {
  return error instanceof ApiError && (error.status === 0 || error.status >= 500);
}

export async function ok<T>(request: Promise<{ data?: T; error?: unknown; response: Response }>): Promise<T> {
  const { data, error, response } = await request.catch(() => {
    throw new ApiError(0, "unreachable", "");
  });
  if (response.ok) return data as T;
  // A proxy's error page has neither field.
  const { code = "unreachable", detail = "" } = Object(error) as { code?: string; detail?: string };
  throw new ApiError(response.status, code, detail, error);
}

export const ofJob = (id: string) => ({ params: { path: { job_id: id } } });
export const ofDraft = (id: string) => ({ params: { path: { draft_id: id } } });

/** The header of a change that is based on this version of a draft. */
export const tagOf = (version: number) => ({ "If-Match": `"${version}"` });

/** The draft as it is now, from the refusal of a change to an older version. Any other error is thrown on. */
export function presentDraft(error: unknown): Draft {
  if (!hasCode(error, "draft_changed")) throw error;
  return (error as ApiError).body as Draft;
}
