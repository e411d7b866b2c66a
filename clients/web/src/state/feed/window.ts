/** Which of a scope's messages have rows. However many are held, these are few. */
import type { Message } from "agentteam-client";

/** Rows to each side of the place being read. */
export const REACH = 60;

/** The index of a message in a list that ascends by `seq`, or -1. */
export function indexOf(messages: readonly Message[], seq: number): number {
  let [low, high] = [0, messages.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if ((messages[middle]?.seq ?? seq) < seq) low = middle + 1;
    else high = middle;
  }
  return messages[low]?.seq === seq ? low : -1;
}

/** A run without gaps around the message `pivot`, or else up to the newest. */
export function windowOf(messages: readonly Message[], pivot?: number): readonly Message[] {
  const at = pivot === undefined ? messages.length - 1 : indexOf(messages, pivot);
  const seq = messages[at]?.seq;
  if (seq === undefined) return [];
  const reach = pivot === undefined ? 2 * REACH : REACH;
  const isInRun = (index: number) =>
    Math.abs(index - at) <= reach && messages[index]?.seq === seq + index - at;
  let [first, last] = [at, at];
  while (isInRun(first - 1)) first--;
  while (isInRun(last + 1)) last++;
  return messages.slice(first, last + 1);
}
