import assert from "node:assert/strict";
import { test } from "node:test";
import fc from "fast-check";
import { changes, clash } from "../src/edits.js";
import { distinctions } from "../src/namesakes.js";

test("namesakes, and only they, get notes that differ", () => {
  const person = fc.record({
    name: fc.constantFrom("Robin", " robin", "Ｒobin", "Ro\u200bbin", "Kim"),
    title: fc.constantFrom(null, "Support", "support", "Sales"),
  });
  const property = fc.property(fc.array(person, { maxLength: 6 }), (people) => {
    const members = people.map((each, index) => ({ ...each, memberId: `mem_0000${index}` }));
    const found = distinctions(members);
    for (const isKim of [true, false]) {
      const alike = members.filter(({ name }) => (name === "Kim") === isKim);
      const notes = alike.flatMap(({ memberId }) => found.get(memberId)?.toLowerCase() || []);
      assert.equal(new Set(notes).size, alike.length > 1 ? alike.length : 0);
    }
  });
  fc.assert(property, { seed: 1 });
});

test("a form saves what it changed, and notices a change to the same field", () => {
  const before = { name: "plans", topic: "" };
  const mine = changes(before, { name: "plans", topic: "Q3" });
  assert.deepEqual(mine, { topic: "Q3" });
  assert.equal(clash(before, mine, { name: "roadmap", topic: "" }), undefined);
  assert.equal(clash(before, mine, { name: "plans", topic: "Q3" }), undefined);
  assert.equal(clash(before, mine, { name: "plans", topic: "Q4" }), "topic");
});
