import assert from "node:assert/strict";
import { test } from "node:test";
import fc from "fast-check";
import { ranked } from "../src/ranking.js";
import { filterFor, hasFilter, withFilter } from "../src/search-query.js";

test("a whole name comes first, then its start, a word's start, and any part", () => {
  const names = ["devops", "dev-ops", "other", "ops-alerts", "Ops"].map((name) => ({ name }));
  assert.deepEqual(
    ranked(names, "ops").map(({ name }) => name),
    ["Ops", "ops-alerts", "dev-ops", "devops"],
  );
  assert.deepEqual(ranked(names, ""), names);
});

test("a filter that is picked and dropped leaves the query as it was", () => {
  const property = fc.property(fc.string(), fc.string({ minLength: 1 }), (typed, name) => {
    const [query, filter] = [typed.trim(), filterFor("from", name, "mem_1", true)];
    const filtered = withFilter(query, "", filter);
    assert.ok(hasFilter(filtered, filter));
    assert.equal(withFilter(filtered, filter, ""), query);
  });
  fc.assert(property, { seed: 1 });
});

test("a filter is matched whole, and a name that could mislead gives way to the id", () => {
  assert.equal(withFilter("-has:file a", "has:file", "has:link"), "-has:file a has:link");
  assert.equal(filterFor("from", "Bob Brown", "mem_1", true), 'from:"Bob Brown"');
  assert.equal(filterFor("from", "Robin", "mem_1", false), "from:mem_1");
  assert.equal(filterFor("from", "Bob “B”", "mem_1", true), "from:mem_1");
});
