import assert from "node:assert/strict";
import { test } from "node:test";
import { emptyState, type Message, messageRun } from "agentteam-client";
import fc from "fast-check";
import { REACH, windowOf } from "../src/state/feed/window.js";

test("the rows are the part of the unbroken run that is within reach", () => {
  const seqs = fc.integer({ min: 1, max: 400 });
  const holds = fc.property(fc.array(seqs), fc.option(seqs, { nil: undefined }), (gaps, pivot) => {
    const every = Array.from({ length: 400 }, (_, at) => ({ seq: at + 1 }) as Message);
    const messages = every.filter(({ seq }) => !gaps.includes(seq));
    const timeline = { messages, isLoaded: true, earlyReactions: {}, earlyThreads: {} };
    const run = messageRun({ ...emptyState, timelines: { scope: timeline } }, "scope", pivot);
    const near = pivot
      ? run.filter(({ seq }) => Math.abs(seq - pivot) <= REACH)
      : run.slice(-2 * REACH - 1);
    assert.deepEqual(windowOf(messages, pivot), near);
  });
  fc.assert(holds, { seed: 1 });
});
