import { ApiError } from "./errors.js";

const FIRST_MS = 250;
const LONGEST_MS = 15_000;

/** A random wait, so that clients that lost the same server do not all return together. */
export function backoffMs(failures: number, cause?: unknown): number {
  const asked = cause instanceof ApiError ? cause.retryAfterMs : 0;
  return asked + Math.random() * Math.min(LONGEST_MS, FIRST_MS * 2 ** failures);
}

/** Waits that can be cut short, as when the network is known to be back. */
export class Sleepers {
  #wakers = new Set<() => void>();

  sleep(ms: number, signal?: AbortSignal): Promise<void> {
    return new Promise((resolve) => {
      const wake = () => {
        clearTimeout(timer);
        signal?.removeEventListener("abort", wake);
        this.#wakers.delete(wake);
        resolve();
      };
      const timer = setTimeout(wake, signal?.aborted ? 0 : ms);
      signal?.addEventListener("abort", wake);
      this.#wakers.add(wake);
    });
  }

  wake(): void {
    for (const wake of this.#wakers) wake();
  }
}
