import { ApiError } from "agentteam-client";

/** For `catch`: a 404 becomes `undefined`. */
export function unlessMissing(error: unknown): undefined {
  if (!(error instanceof ApiError && error.status === 404)) throw error;
}
