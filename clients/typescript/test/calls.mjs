// Run by tests/web/test_sdk.py against a real server, as a member who is in the scope SCOPE.
import assert from "node:assert/strict";
import { register } from "tsx/esm/api";

register();
const { Client, MemoryStorage, WorkspaceStore } = await import("../src/node.ts");

const {
  AGENTTEAM_URL: url,
  AGENTTEAM_TOKEN: token,
  AGENTTEAM_WORKSPACE: workspaceId,
  SCOPE,
} = process.env;
const workspace = new Client({ url, token }).workspace(workspaceId);

async function syncLosesNothingWhenItsReaderStops() {
  const options = { clientId: "script", storage: new MemoryStorage(), limit: 1 };
  async function read(stopAt) {
    const bodies = [];
    for await (const page of workspace.sync(options)) {
      bodies.push(...page.scopes.flatMap(({ messages }) => messages.map(({ body }) => body)));
      if (bodies.includes(stopAt)) break;
    }
    return bodies;
  }
  assert.deepEqual(await read(), []);
  for (const body of ["one", "two", "three"]) await workspace.send(SCOPE, body);
  assert.deepEqual(await read("two"), ["one", "two"]);
  assert.deepEqual(await read(), ["two", "three"]);
  assert.deepEqual(await read(), []);
}

async function retention() {
  const team = new Client({ url, token: process.env.OWNER_TOKEN }).workspace(workspaceId);
  const { scopeId } = await team.createScope({ type: "channel", name: "alerts" });
  assert.equal(await team.previewRetention(30), 0);
  assert.deepEqual(await team.setRetention(30), { days: 30, effectiveDays: 30 });
  assert.deepEqual(await workspace.retention(SCOPE), { days: null, effectiveDays: 30 });
  assert.equal((await team.setRetention(7, scopeId)).effectiveDays, 7);
  assert.equal(await team.previewRetention(null, scopeId), 0);
  await team.setRetention(null, scopeId);
  await team.setRetention(null);
  assert.deepEqual(await workspace.retention(), { days: null, effectiveDays: null });
  assert.deepEqual((await workspace.keptThreads(SCOPE)).messages, []);
}

async function webhooksEndpointsAndPush() {
  const owner = new Client({ url, token: process.env.OWNER_TOKEN });
  const { webhookId, url: hook } = await workspace.createWebhook(SCOPE, "alerts");
  assert.equal(await (await fetch(hook, { method: "POST", body: '{"text": "hi"}' })).text(), "ok");
  assert.equal((await workspace.webhooks(SCOPE)).webhooks[0].webhookId, webhookId);
  await workspace.revokeWebhook(webhookId);

  const [team, nowhere] = [owner.workspace(workspaceId), "http://127.0.0.1:1/"];
  const machine = { path: { workspaceId }, body: { name: "box" } };
  const path = "/api/v1/workspaces/{workspaceId}/machines";
  const { machineId } = await owner.request("post", path, machine);
  assert.match((await team.setEndpoint(machineId, { url: nowhere })).secret, /^whsec_/);
  assert.equal((await team.endpoint(machineId)).url, nowhere);
  await team.removeEndpoint(machineId);

  const keys = { p256dh: await owner.pushKey(), auth: "A".repeat(22) };
  const made = await owner.subscribePush({ endpoint: nowhere + workspaceId, keys });
  assert.deepEqual((await owner.pushSubscriptions()).subscriptions, [made]);
  await owner.unsubscribePush(made.subscriptionId);
}

async function syncTellsOfANewRole() {
  const options = { clientId: "script", storage: new MemoryStorage() };
  async function read() {
    const roles = [];
    for await (const page of workspace.sync(options)) roles.push(page.viewerRole);
    return roles;
  }
  await read();
  assert.deepEqual([await read(), await read()], [["member"], []]);
  const owner = new Client({ url, token: process.env.OWNER_TOKEN });
  await owner.request("patch", "/api/v1/workspaces/{workspaceId}/members/{memberId}", {
    path: { workspaceId, memberId: process.env.MEMBER },
    body: { role: "guest" },
  });
  assert.deepEqual([await read(), await read()], [["guest"], []]);
}

async function aStreamResumesAfterWhatWasHandled() {
  const storage = new MemoryStorage();
  const handled = [];
  function follow(react, onSnapshot) {
    const onEvent = ({ payload }) => {
      if (!payload.message) return;
      handled.push(payload.message.body);
      react(stream);
    };
    const stream = workspace.stream({ clientId: "bot", storage, onSnapshot, onEvent });
    return stream.run();
  }
  const stop = (stream) => stream.stop();
  await follow(stop, async () => {
    for (const body of ["a", "b"]) await workspace.send(SCOPE, body);
  });
  await assert.rejects(
    follow(() => assert.fail("the handler broke")),
    /the handler broke/,
  );
  await follow(stop);
  assert.deepEqual(handled, ["a", "b", "b"]);
}

async function refusalsNameTheirCause() {
  await assert.rejects(workspace.send(SCOPE, " "), {
    name: "ApiError",
    status: 400,
    message: /blank/,
  });
  const run = (api, clientId) => api.stream({ clientId, onEvent() {} }).run();
  const stranger = new Client({ url, token: "not=valid" }).workspace(workspaceId);
  await assert.rejects(run(stranger, "bot"), { name: "StreamEnded", reason: "unauthenticated" });
  await assert.rejects(run(workspace, "x".repeat(201)), {
    name: "StreamEnded",
    message: /clientId/,
  });
}

async function filesGoUpAndComeDown() {
  const content = new Blob(['{"a": "é"}'], { type: "application/json" });
  const file = await workspace.upload(SCOPE, content, "a & b.json");
  assert.deepEqual([file.name, file.size, file.contentType], ["a & b.json", 11, content.type]);
  const { files } = await workspace.send(SCOPE, "", { fileIds: [file.fileId] });
  assert.deepEqual(files, [file]);
  assert.equal(await (await workspace.download(file.fileId)).text(), await content.text());
  const part = await workspace.download(file.fileId, { range: { start: 1, end: 4 } });
  assert.equal(await part.text(), '"a"');
  const { exportId } = await workspace.startExport();
  const exported = [];
  for await (const own of workspace.exportedMessages(exportId)) exported.push(...own.files);
  assert.deepEqual(exported, [file]);
  const copy = await workspace.exportedFile(exportId, file.fileId);
  assert.equal(await copy.text(), await content.text());
  await assert.rejects(workspace.thumbnail(file.fileId), { name: "ApiError", status: 404 });
  await assert.rejects(workspace.discardFile(file.fileId), { code: "file_sent" });
}

await filesGoUpAndComeDown();
async function anInvitedPersonSignsInAndOut() {
  const admin = new Client({ url, token: process.env.OWNER_TOKEN }).workspace(workspaceId);
  const { url: code } = await admin.invite({ maxUses: 1 });
  const { auth } = new Client({ url });
  const secret = { login: workspaceId, password: "correct horse" };
  const { userId } = await auth.acceptInvitation({ code, name: "new", ...secret });
  const client = new Client({ url, token: (await auth.signIn(secret)).token });
  assert.equal((await client.auth.sessions(userId)).length, 2);
  await client.auth.signOut();
  await assert.rejects(client.me(), { status: 401 });
}

async function administering() {
  const client = new Client({ url, token });
  const { accounts } = client;
  const { userId } = await client.me();
  const once = () => client.createWorkspace("own", "the same request");
  const created = await once();
  assert.deepEqual(await once(), created);
  const own = client.workspace(created.workspaceId);
  await own.rename("renamed");
  const { entries } = await own.auditLog({ limit: 1 });
  assert.deepEqual(entries[0].details, { name: "renamed" });

  const gif = Buffer.from("R0lGODlhAQABAIAAAP///wAAACH5BAEAAAAALAAAAAABAAEAAAICRAEAOw==", "base64");
  await accounts.changeUser(userId, { title: "Support" });
  const { pictureId } = await accounts.setPicture(userId, new Blob([gif]));
  const member = await own.member(created.memberId);
  assert.deepEqual([member.title, member.pictureId], ["Support", pictureId]);
  assert.equal((await own.memberPicture(created.memberId)).type, "image/webp");

  const issued = await accounts.createToken(userId, { name: "reader", readOnly: true });
  const reader = new Client({ url, token: issued.token });
  await assert.rejects(reader.createWorkspace("no"), { code: "read_only_token" });
  await accounts.revokeToken(issued.tokenId);
}

await administering();
async function aStoreShowsMentionsAndAChannelThatItHasNotJoined() {
  const owner = new Client({ url, token: process.env.OWNER_TOKEN }).workspace(workspaceId);
  const { scopeId } = await owner.createScope({
    type: "channel",
    name: "open",
    visibility: "public",
  });
  const store = new WorkspaceStore(workspace, { clientId: "store" });
  const until = (check) =>
    new Promise((resolve) => (check() ? resolve() : store.subscribe(() => check() && resolve())));
  store.stream.show([scopeId]);
  const running = store.stream.run();
  await until(() => store.state.timelines[scopeId]?.isLoaded);
  const [named, absent] = [`<@${process.env.MEMBER}>`, []];
  await owner.send(scopeId, named, { onNotInScope: (ids) => absent.push(...ids) });
  assert.deepEqual(absent, [process.env.MEMBER]);
  await until(() => store.state.timelines[scopeId]?.messages.length === 1);
  await owner.changeScope(scopeId, { addMemberIds: absent });
  const { messageId } = await owner.send(scopeId, named);
  await until(() => store.state.scopes[scopeId]?.hasMention);
  const { results } = await workspace.mentions();
  assert.deepEqual(
    results.map((result) => [result.messageId, result.unread]),
    [[messageId, true]],
  );
  store.stream.stop();
  await running;
}

async function aStoreDropsErasedChannels() {
  const client = new Client({ url, token: process.env.OWNER_TOKEN });
  const owner = client.workspace(workspaceId);
  const [archived, seen] = await Promise.all(
    [[process.env.MEMBER], []].map(async (memberIds, n) => {
      const fields = { type: "channel", name: `doomed ${n}`, visibility: "public", memberIds };
      const { scopeId } = await owner.createScope(fields);
      await owner.send(scopeId, "secret");
      return scopeId;
    }),
  );
  await owner.changeScope(archived, { archived: true });
  const sockets = [];
  class Watched extends client.Socket {
    constructor(...given) {
      sockets.push(super(...given));
    }
  }
  const member = new Client({ url, token, WebSocket: Watched }).workspace(workspaceId);
  const store = new WorkspaceStore(member, { clientId: "erasing" });
  const until = (check) =>
    new Promise((resolve) => (check() ? resolve() : store.subscribe(() => check() && resolve())));
  const running = store.stream.run();
  await until(() => store.status === "connected");
  const dropOnce = store.subscribe(() => {
    if (!store.state.scopes[seen]) return;
    dropOnce();
    store.dispatch({ type: "forget", scopeId: seen });
  });
  assert.ok(await store.open(seen), "a scope that is dropped as it opens is asked for again");
  for (const scopeId of [archived, seen]) {
    await store.open(scopeId);
    assert.equal(store.state.timelines[scopeId].messages.length, 1);
    assert.equal((await owner.previewChannelErasure(scopeId)).counts.messages, 1);
    await owner.eraseChannel(scopeId);
  }
  await until(() => !store.state.timelines[archived]);
  sockets[0].terminate();
  await until(() => !store.state.timelines[seen]);
  store.stream.stop();
  await running;

  const own = client.workspace((await client.createWorkspace("doomed")).workspaceId);
  assert.equal((await own.previewErasure()).name, "doomed");
  assert.equal((await own.erase()).kind, "workspace");
}

await syncLosesNothingWhenItsReaderStops();
await aStreamResumesAfterWhatWasHandled();
await refusalsNameTheirCause();
await aStoreShowsMentionsAndAChannelThatItHasNotJoined();
await aStoreDropsErasedChannels();
await webhooksEndpointsAndPush();
await retention();
await syncTellsOfANewRole();
await anInvitedPersonSignsInAndOut();
