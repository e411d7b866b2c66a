import assert from "node:assert/strict";
import { test } from "node:test";
import fc from "fast-check";
import {
  type Action,
  conversationList,
  emptyState,
  type Message,
  membersWho,
  messageRun,
  reduce,
  type Scope,
  type State,
} from "../src/index.js";
import { leavesGap } from "../src/reducer.js";
import {
  conversation,
  event,
  ME,
  message,
  OTHER,
  reaction,
  readState,
  scope,
  snapshot,
} from "./samples.js";

function frozen<Value>(value: Value): Value {
  if (typeof value === "object" && value && !Object.isFrozen(value)) {
    for (const part of Object.values(Object.freeze(value))) frozen(part);
  }
  return value;
}

/** Every state is frozen, so a reducer that changes its input throws. */
const after = (state: State, ...actions: Action[]) =>
  actions.reduce((before, action) => frozen(reduce(before, frozen(action))), state);
const start = (...scopes: Scope[]) =>
  after(emptyState, { type: "snapshot", snapshot: snapshot(...scopes) });
const created = (sent: Message) => event("message.created", { message: sent });
const page = (...messages: Message[]): Action => ({ type: "messages", scopeId: "a", messages });

test("any order of events and pages, with repeats, ends at the server's messages", () => {
  const change = fc.tuple(fc.constantFrom("send", "edit", "react", "delete", "page"), fc.nat());
  const history = fc
    .array(change, { minLength: 1, maxLength: 40, size: "max" })
    .chain((changes) => {
      const truth: Message[] = [];
      const facts: Action[] = [];
      for (const [kind, pick] of changes) {
        const old = truth[pick % truth.length];
        if (kind === "send" || !old || old.deleted) {
          const sent = message("a", truth.length + 1);
          truth.push(sent);
          facts.push(created(sent));
          continue;
        }
        const [revision, reactionRevision] = [old.revision + 1, old.reactionRevision + 1];
        const next = {
          edit: { ...old, revision, body: `edit ${revision}` },
          react: { ...old, reactionRevision, reactions: [{ reaction: "👍", count: pick }] },
          delete: { ...old, revision, reactionRevision, reactions: [], body: null, deleted: true },
          page: old,
        }[kind];
        truth[old.seq - 1] = next;
        if (kind === "page") facts.push(page(...truth.slice(old.seq - 1)));
        else if (kind === "react") facts.push(reaction(next));
        else
          facts.push(
            event(next.deleted ? "message.deleted" : "message.updated", { message: next }),
          );
      }
      const orders = fc
        .subarray(facts)
        .chain((repeats) =>
          fc.shuffledSubarray([...facts, ...repeats], { minLength: facts.length + repeats.length }),
        );
      return fc.tuple(fc.constant(truth), orders);
    });
  const converges = fc.property(history, ([truth, facts]) => {
    const state = after(start(scope("a")), ...facts);
    assert.deepEqual(state.timelines.a, {
      messages: truth,
      isLoaded: true,
      earlyReactions: {},
      earlyThreads: {},
    });
    assert.deepEqual(state.conversations.a?.lastMessage, truth.at(-1));
    assert.equal(state.scopes.a?.lastSeq, truth.length);
  });
  fc.assert(converges, { seed: 20_260_609, numRuns: 300 });
});

test("a run of messages stops at a gap", () => {
  const state = after(start(scope("a")), page(...[1, 2, 5, 6, 9].map((seq) => message("a", seq))));
  const seqs = (through?: number) => messageRun(state, "a", through).map(({ seq }) => seq);
  assert.deepEqual([seqs(), seqs(1), seqs(6), seqs(3)], [[9], [1, 2], [5, 6], []]);
});

test("a parent's removal covers its threads, and a late page does not bring it back", () => {
  const before = after(
    start(scope("a"), scope("t", { type: "thread", parentScopeId: "a" }), scope("b")),
    created(message("t", 1)),
  );
  const state = after(
    before,
    event("scope.removed", { scopeId: "a", revision: 2 }),
    page(message("a", 1)),
  );
  for (const part of [state.scopes, state.conversations, state.timelines, state.readState]) {
    assert.deepEqual(Object.keys(part), ["b"]);
  }
  assert.ok(state.epoch > before.epoch);
});

test("joining drops what was previewed, since edits to it were never streamed", () => {
  const previewed = after(
    start(),
    { type: "scope", scope: scope("a", { joined: false }) },
    page(message("a", 1)),
  );
  assert.equal(messageRun(previewed, "a").length, 1);
  const joined = event("scope.upserted", {
    scope: scope("a", { revision: 2 }),
    readState: readState("a"),
  });
  assert.equal(after(previewed, joined).timelines.a, undefined);
});

test("a change of role forgets only what was open without joining", () => {
  const before = after(start(scope("a")), { type: "scope", scope: scope("p", { joined: false }) });
  assert.equal(after(before, { type: "role", role: "member" }), before);
  const state = after(
    before,
    event("membership.changed", { memberId: ME, viewerRole: "guest", revision: 2 }),
  );
  assert.deepEqual([state.viewerRole, Object.keys(state.scopes)], ["guest", ["a"]]);
});

test("an older scope, conversation or read state loses", () => {
  const facts = (revision: number) => [
    event("scope.upserted", {
      scope: scope("a", { revision, name: `v${revision}` }),
      readState: readState("a", { revision, lastReadSeq: revision }),
    }),
    event("conversation.upserted", {
      conversation: conversation("a", { revision, pinned: revision === 3 }),
    }),
  ];
  const {
    scopes,
    conversations,
    readState: read,
  } = after(start(scope("a")), ...facts(3), ...facts(2));
  assert.deepEqual([scopes.a?.name, conversations.a?.pinned, read.a?.lastReadSeq], ["v3", true, 3]);
});

test("only another's live message in a scope that is not muted lights the dot", () => {
  const thread = scope("t", { type: "thread", parentScopeId: "m" });
  const before = start(scope("a"), scope("m", { notification: "mute" }), thread);
  const lights = (sent: Message) => after(before, created(sent)).scopes[sent.scopeId]?.hasUnread;
  assert.equal(lights(message("a", 1)), true);
  assert.equal(lights(message("a", 1, { authorMemberId: ME })), false);
  assert.equal(lights(message("a", 1, { deleted: true, body: null })), false);
  assert.deepEqual([lights(message("m", 1)), lights(message("t", 1))], [false, false]);
});

test("reading puts the dot out, and a replay does not light it again", () => {
  const sent = created(message("a", 1));
  const own = readState("a", { revision: 2, lastReadSeq: 1 });
  const state = after(
    start(scope("a")),
    sent,
    event("read_state.changed", {
      scopeId: "a",
      memberId: ME,
      readSeq: 1,
      readState: own,
      hasUnread: false,
    }),
    event("read_state.changed", { scopeId: "a", memberId: OTHER, readSeq: 1 }),
    sent,
  );
  assert.equal(state.scopes.a?.hasUnread, false);
  assert.deepEqual(state.readState.a, { ...own, peers: { [OTHER]: 1 } });
});

test("conversations are listed pinned first, then by their newest message", () => {
  const state = after(
    start(scope("a"), scope("b"), scope("c")),
    { type: "conversation", conversation: conversation("b", { pinned: true, revision: 2 }) },
    created(message("a", 1)),
  );
  assert.deepEqual(
    conversationList(state).map(({ scopeId }) => scopeId),
    ["b", "a", "c"],
  );
});

test("typing lapses, and ends with the typist's message", () => {
  const typing = {
    scopeId: "a",
    memberId: OTHER,
    state: "typing",
    revision: 1,
    ttlMs: 6_000,
  } as const;
  const state = after(
    start(scope("a")),
    event("presence.changed", { ...typing, presenceKey: `typing:a:${OTHER}` }),
  );
  assert.deepEqual(membersWho(state, "typing", "a", 5_999), [OTHER]);
  assert.deepEqual(membersWho(state, "typing", "a", 6_000), []);
  assert.deepEqual(membersWho(after(state, created(message("a", 1))), "typing", "a", 0), []);
});

test("a badge is kept whether it comes before or after its message, and never goes back", () => {
  const root = message("a", 1);
  const badge = (replyCount: number) => ({ scopeId: "t", replyCount, lastReplyAt: root.createdAt });
  const replied = (count: number) =>
    event("thread.updated", {
      messageId: root.messageId,
      scopeId: "a",
      seq: 1,
      revision: root.revision + count,
      thread: badge(count),
    });
  const facts = [page(root), replied(1), replied(2)];
  fc.assert(
    fc.property(fc.shuffledSubarray(facts, { minLength: 3 }), (order) => {
      assert.deepEqual(after(start(scope("a")), ...order).timelines.a?.messages, [
        { ...root, revision: root.revision + 2, thread: badge(2) },
      ]);
    }),
    { seed: 1 },
  );
});

test("deltas extend a streaming message by code points, and a gap is seen", () => {
  const answer = message("a", 1, { state: "streaming", body: "😀" });
  const delta = (offset: number, text: string) => ({
    type: "delta" as const,
    delta: { kind: "delta" as const, scopeId: "a", messageId: answer.messageId, offset, text },
  });
  const body = (state: State) => state.timelines.a?.messages[0]?.body;
  const state = after(start(scope("a")), created(answer), delta(1, "a😀"), delta(2, "😀b"));
  assert.equal(body(state), "😀a😀b");
  assert.deepEqual(
    [4, 5].map((at) => leavesGap(state, delta(at, "c").delta)),
    [false, true],
  );
  assert.equal(body(after(state, delta(5, "c"), page({ ...answer, revision: 2 }))), "😀a😀b");
  const ended = page({ ...answer, state: "stopped", body: "whole", revision: 2 });
  assert.equal(body(after(state, ended, delta(5, "late"))), "whole");
});

test("a mention lights a quiet scope and its threads, and nothing else does", () => {
  const thread = scope("t", { type: "thread", parentScopeId: "a" });
  const quiet = start(scope("a", { notification: "quiet" }), thread);
  const dots = (state: State, more: Partial<Message>) =>
    ["a", "t"].map((scopeId) => {
      const shown = after(state, created(message(scopeId, 1, more))).scopes[scopeId];
      return [shown?.hasUnread, shown?.hasMention].filter(Boolean).length;
    });
  assert.deepEqual(dots(quiet, { mentions: [OTHER] }), [0, 0]);
  assert.deepEqual(dots(quiet, { mentions: [ME] }), [2, 2]);
  assert.deepEqual(dots(quiet, { mentions: ["channel"] }), [2, 2]);
  assert.deepEqual(dots(quiet, { mentions: ["channel"], authorMemberId: ME }), [0, 0]);
  assert.deepEqual(dots({ ...quiet, isPerson: false }, { mentions: ["channel"] }), [0, 0]);
  const muted = start(scope("a", { notification: "mute" }), thread);
  assert.deepEqual(dots(muted, { mentions: [ME] }), [0, 0]);
});

test("a mention that an edit adds or takes back comes with the read state", () => {
  const told = (revision: number, hasMention: boolean) =>
    event("read_state.changed", {
      ...{ scopeId: "a", memberId: ME, readSeq: 0, hasUnread: hasMention, hasMention },
      readState: readState("a", { revision }),
    });
  const lit = after(start(scope("a")), told(3, true), told(2, false));
  assert.equal(lit.scopes.a?.hasMention, true);
  assert.equal(after(lit, told(4, false)).scopes.a?.hasMention, false);
});

test("a subscription shows a scope without making it unread, and its end undoes no join", () => {
  const unnumbered = (action: ReturnType<typeof event>): Action => {
    const { eventSeq: _, ...rest } = action.event;
    return { ...action, event: rest };
  };
  const upserted = (shown: Scope) =>
    event("scope.upserted", { scope: shown, readState: readState("a") });
  const ended = unnumbered(event("scope.removed", { scopeId: "a", revision: 2 }));
  const looking = after(
    start(),
    unnumbered(upserted(scope("a", { joined: false }))),
    unnumbered(created(message("a", 1, { mentions: ["channel"] }))),
  );
  assert.equal(messageRun(looking, "a").length, 1);
  assert.deepEqual([looking.scopes.a?.hasUnread, looking.scopes.a?.hasMention], [false, false]);
  assert.deepEqual(after(looking, ended).scopes, {});
  assert.ok(after(looking, upserted(scope("a", { revision: 3 })), ended).scopes.a?.joined);
});

test("a higher floor drops the purged messages, and no late answer brings one back", () => {
  const page = [1, 2, 3].map((seq) => message("a", seq));
  const held = after(start(scope("a")), { type: "messages", scopeId: "a", messages: page });
  const raised = (floorSeq: number): Action => ({
    type: "scope",
    scope: scope("a", { floorSeq, lastSeq: 3, revision: 10 + floorSeq }),
  });
  const seqs = (state: State) => state.timelines.a?.messages.map(({ seq }) => seq);
  const late: Action[] = [
    { type: "messages", scopeId: "a", messages: page },
    { type: "conversation", conversation: held.conversations.a ?? conversation("a") },
    raised(1),
  ];
  assert.deepEqual(seqs(after(held, raised(2), ...late)), [3]);
  assert.equal(after(held, raised(2)).conversations.a?.lastMessageSeq, 3);

  const emptied = after(held, raised(3), ...late);
  assert.deepEqual([seqs(emptied), emptied.conversations.a?.lastMessage], [[], null]);
  const thread = { scopeId: "t", replyCount: 1, lastReplyAt: "2026-01-01T00:00:00Z" };
  const root = message("a", 3, { body: null, deleted: true, thread });
  const opened = after(emptied, { type: "messages", scopeId: "a", messages: [root] });
  assert.deepEqual([seqs(opened), opened.conversations.a?.lastMessage], [[3], null]);
  assert.deepEqual(messageRun(opened, "a"), []);
  const next = message("a", 4);
  const grown = after(opened, { type: "messages", scopeId: "a", messages: [next] });
  assert.deepEqual(messageRun(grown, "a"), [next]);
});
