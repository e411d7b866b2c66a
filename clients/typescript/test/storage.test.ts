import assert from "node:assert/strict";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test } from "node:test";
import { SavedPosition } from "../src/cursors.js";
import { Client, FileStorage, MemoryStorage, tabClientId } from "../src/node.js";

class Items extends MemoryStorage {
  override items = new Map<string, string>();
}

function openTab(copiedFrom?: Items) {
  const events = new EventTarget();
  const sessionStorage = new Items();
  sessionStorage.items = new Map(copiedFrom?.items);
  const tab = { sessionStorage, addEventListener: events.addEventListener.bind(events) };
  const fire = (type: string) => events.dispatchEvent(new Event(type));
  return { sessionStorage, fire, id: tabClientId("wsp", "usr", tab) };
}

test("a tab keeps its client id over a reload, and a duplicate gets its own", () => {
  const tab = openTab();
  assert.match(tab.id, /^workspace-im:v1:wsp:usr:[0-9a-f]{24}$/);
  assert.notEqual(openTab(tab.sessionStorage).id, tab.id);
  tab.fire("pagehide");
  assert.equal(openTab(tab.sessionStorage).id, tab.id);
  tab.fire("pageshow");
  assert.notEqual(openTab(tab.sessionStorage).id, tab.id);
});

test("a cursor belongs to one server and one generation", async () => {
  const storage = new Items();
  const on = (server: string) => new SavedPosition(storage, server, "wsp", "laptop");
  const saved = on("http://one.test");
  await saved.save({ generation: "gen_1", cursor: "old" });
  await saved.save({ generation: "gen_2", cursor: "new" });
  assert.deepEqual(await on("http://one.test").load(), { generation: "gen_2", cursor: "new" });
  assert.equal(await on("http://two.test").load(), null);
  assert.ok(![...storage.items].flat().some((text) => /gen_1|old/.test(text)));
});

test("a file keeps cursors for the next run, and a damaged one is named", (context) => {
  const folder = mkdtempSync(join(tmpdir(), "cursors-"));
  context.after(() => rmSync(folder, { recursive: true }));
  const path = join(folder, "new", "cursors.json");
  new FileStorage(path).setItem("key", "value");
  assert.equal(new FileStorage(path).getItem("key"), "value");
  writeFileSync(path, "{");
  assert.throws(() => new FileStorage(path), /cursors\.json does not hold cursors/);
});

test("what a user typed cannot steer a call to another route", () => {
  const client = new Client({ url: " HTTP://Chat.test/im/ ", token: "t" });
  const address = (reaction: string) =>
    client.address("/r/{reaction}", { path: { reaction } }).href;
  assert.equal(address("a/../b?c"), "http://chat.test/im/r/a%2F..%2Fb%3Fc");
  assert.throws(() => address(".."), /`reaction` cannot be/);
  assert.throws(() => new Client({ url: "chat.test:8000", token: "t" }), /must start with http/);
});
