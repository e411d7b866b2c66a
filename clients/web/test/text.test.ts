import assert from "node:assert/strict";
import { test } from "node:test";
import { initials, matches } from "../src/text.js";

test("names are found without their accents, and initials are whole characters", () => {
  assert.ok(matches("Résumé Bot", "resume"));
  assert.equal(initials("👩‍💻 team of two"), "👩‍💻t");
});
