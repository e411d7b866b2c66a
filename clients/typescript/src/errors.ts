/** The server refused a call. */
export class ApiError extends Error {
  override name = "ApiError";

  constructor(
    readonly status: number,
    readonly code: string,
    message: string,
    readonly retryAfterMs = 0,
  ) {
    super(message);
  }
}

/** No answer came from the server, so a write may or may not have happened. */
export class ConnectionError extends Error {
  override name = "ConnectionError";
}

/** The stream is over, and connecting again with the same token would not help. */
export class StreamEnded extends Error {
  override name = "StreamEnded";

  constructor(
    readonly reason: string,
    message = `the server ended the stream: ${reason}`,
  ) {
    super(message);
  }
}

export function isTemporary(error: unknown): boolean {
  if (error instanceof ApiError) return error.status === 429 || error.status >= 500;
  return error instanceof ConnectionError;
}
