import assert from "node:assert/strict";
import { test } from "node:test";
import { excerptParts } from "../src/excerpts.js";

test("an excerpt's ranges count code points", () => {
  const ranges = [
    { start: 0, end: 2 },
    { start: 5, end: 7 },
  ];
  assert.deepEqual(excerptParts({ text: "👍🏽 😀 ok!", ranges }), [
    { text: "👍🏽", isMatch: true },
    { text: " 😀 ", isMatch: false },
    { text: "ok", isMatch: true },
    { text: "!", isMatch: false },
  ]);
});
