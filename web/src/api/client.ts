import createClient from "openapi-fetch";
import type { paths } from "./schema";

export const api = createClient<paths>();

/** Status 0 is a request that got no answer. */
export class ApiError extends Error {
  constructor(
    readonly status: number,
    readonly code: string,
    detail: string,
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
  throw new ApiError(response.status, code, detail);
}

export const ofJob = (id: string) => ({ params: { path: { job_id: id } } });
export const ofDraft = (id: string) => ({ params: { path: { draft_id: id } } });
