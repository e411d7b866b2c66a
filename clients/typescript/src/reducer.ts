/** Pure. Facts may come twice, and HTTP answers in any order: the higher revision wins. */
import {
  emptyState,
  floorOf,
  isQuiet,
  isSilenced,
  isStreamed,
  mentionsMe,
  type ReactionCounts,
  type State,
  type ThreadSummary,
  type Timeline,
} from "./state.js";
import type {
  Conversation,
  Delta,
  Message,
  ReadState,
  Role,
  Schemas,
  Scope,
  Snapshot,
  StreamEvent,
} from "./types.js";

export type Action =
  | { type: "snapshot"; snapshot: Snapshot }
  | { type: "event"; event: StreamEvent; now: number }
  | { type: "delta"; delta: Delta }
  | { type: "role"; role: Role }
  | { type: "scope"; scope: Scope }
  | { type: "forget"; scopeId: string }
  | { type: "conversation"; conversation: Conversation }
  | { type: "conversations"; page: Schemas["ConversationPage"] }
  | { type: "messages"; scopeId: string; messages: Message[]; isNewestPage?: boolean }
  | { type: "reactions"; scopeId: string; seq: number; counts: ReactionCounts }
  | { type: "readState"; readState: ReadState };

const EMPTY_TIMELINE: Timeline = {
  messages: [],
  isLoaded: false,
  earlyReactions: {},
  earlyThreads: {},
};

export function reduce(state: State, action: Action): State {
  switch (action.type) {
    case "snapshot":
      return fromSnapshot(action.snapshot, state.epoch + 1);
    case "event":
      return withEvent(state, action.event, action.now);
    case "delta":
      return withDelta(state, action.delta);
    case "role":
      return withRole(state, action.role);
    case "scope":
      return withScope(state, action.scope);
    case "forget":
      return without(state, (scope) => isOrIsUnder(scope, action.scopeId));
    case "conversation":
      return withConversation(state, action.conversation);
    case "conversations":
      return withPage(state, action.page);
    case "messages":
      return withMessages(state, action.scopeId, action.messages, action.isNewestPage);
    case "reactions":
      return withReactions(state, action.scopeId, action.seq, action.counts);
    case "readState":
      return withReadState(state, action.readState);
  }
}

function fromSnapshot(snapshot: Snapshot, epoch: number): State {
  const { memberId, viewerRole, isPerson = true, readState } = snapshot;
  const viewer = { memberId, viewerRole, isPerson };
  let state = withPage({ ...emptyState, ...viewer, readState, epoch }, snapshot);
  for (const scope of snapshot.scopes) {
    const messages = snapshot.messages[scope.scopeId] ?? [];
    const isLoaded = messages.length > 0 || scope.lastSeq === floorOf(scope);
    state = withMessages(state, scope.scopeId, messages, isLoaded);
  }
  return state;
}

function withPage(state: State, page: Schemas["ConversationPage"]): State {
  const listed = page.conversations.reduce(withConversation, page.scopes.reduce(withScope, state));
  return { ...listed, nextCursor: page.nextCursor };
}

function withEvent(state: State, event: StreamEvent, now: number): State {
  switch (event.type) {
    case "message.created":
      return withNewMessage(state, event.payload.message);
    case "message.updated":
    case "message.deleted":
      return withMessages(state, event.payload.message.scopeId, [event.payload.message]);
    case "thread.updated":
      return withThread(state, event.payload);
    case "reaction.changed":
      return withReactions(state, event.payload.scopeId, event.payload.seq, event.payload);
    case "scope.upserted": {
      const { scope, readState, sortAt } = event.payload;
      const next = withSortAt(withScope(state, scope), scope.scopeId, sortAt);
      return scope.joined ? withReadState(next, readState) : next;
    }
    case "scope.removed":
      // One without a number ends a subscription, and may have been overtaken by a join.
      if (event.eventSeq === undefined && state.scopes[event.payload.scopeId]?.joined) return state;
      // Whatever the revisions say: if the member is back, a later event brings the scope again.
      return without(state, (scope) => isOrIsUnder(scope, event.payload.scopeId));
    case "conversation.upserted":
      return withConversation(state, event.payload.conversation);
    case "read_state.changed":
      return withReading(state, event.payload);
    case "membership.changed":
      return withRole(state, event.payload.viewerRole);
    case "presence.changed":
      return withPresence(state, event.payload, now);
    default:
      return state; // From a newer server.
  }
}

function isOrIsUnder(scope: Scope, scopeId: string): boolean {
  return scope.scopeId === scopeId || scope.parentScopeId === scopeId;
}

function filtered<Value>(record: Record<string, Value>, keep: (key: string, v: Value) => boolean) {
  return Object.fromEntries(Object.entries(record).filter(([key, value]) => keep(key, value)));
}

function without(state: State, isGone: (scope: Scope) => boolean): State {
  const scopes = filtered(state.scopes, (_, scope) => !isGone(scope));
  const isKept = (scopeId: string) => scopeId in scopes;
  return {
    ...state,
    epoch: state.epoch + 1,
    scopes,
    conversations: filtered(state.conversations, isKept),
    timelines: filtered(state.timelines, isKept),
    readState: filtered(state.readState, isKept),
    presence: filtered(state.presence, (_, presence) => isKept(presence.scopeId)),
  };
}

function withRole(state: State, viewerRole: Role): State {
  if (viewerRole === state.viewerRole) return state;
  // What was open to the old role without joining has to be asked for again.
  return { ...without(state, (scope) => !scope.joined), viewerRole };
}

function put(state: State, scope: Scope): State {
  return { ...state, scopes: { ...state.scopes, [scope.scopeId]: scope } };
}

function withScope(state: State, scope: Scope): State {
  const known = state.scopes[scope.scopeId];
  if (!known) return put(state, scope);
  const winner = scope.revision >= known.revision ? scope : known;
  if (isStreamed(winner) !== isStreamed(known)) {
    // Changes made while it did not stream were missed, so its messages cannot be trusted.
    return put(
      without(state, (other) => isOrIsUnder(other, scope.scopeId)),
      winner,
    );
  }
  // An answer that lacks the newest messages cannot vouch that they have been read.
  const isBehind = scope.lastSeq < known.lastSeq;
  const isRaised = floorOf(winner) > floorOf(known);
  return put(isRaised ? withoutPurged(state, winner) : state, {
    ...winner,
    lastSeq: Math.max(known.lastSeq, scope.lastSeq),
    lastActivitySeq: Math.max(known.lastActivitySeq, scope.lastActivitySeq),
    hasUnread: winner.hasUnread || (isBehind && known.hasUnread),
    hasMention: Boolean(winner.hasMention || (isBehind && known.hasMention)),
  });
}

function withoutPurged(state: State, scope: Scope): State {
  const { scopeId } = scope;
  const [timeline, conversation] = [state.timelines[scopeId], state.conversations[scopeId]];
  const isKept = (seq: number | string) => Number(seq) > floorOf(scope);
  const timelines = { ...state.timelines };
  const conversations = { ...state.conversations };
  if (conversation) conversations[scopeId] = withKeptPreview(conversation, scope);
  if (timeline) {
    timelines[scopeId] = {
      isLoaded: timeline.isLoaded,
      messages: timeline.messages.filter(({ seq }) => isKept(seq)),
      earlyReactions: filtered(timeline.earlyReactions, isKept),
      earlyThreads: filtered(timeline.earlyThreads, isKept),
    };
  }
  return { ...state, timelines, conversations };
}

/** The messages that moved the conversation may have been purged before they arrived. */
function withSortAt(state: State, scopeId: string, sortAt: string | undefined): State {
  const known = state.conversations[scopeId];
  if (!sortAt || !known || Date.parse(sortAt) <= Date.parse(known.sortAt)) return state;
  return { ...state, conversations: { ...state.conversations, [scopeId]: { ...known, sortAt } } };
}

function withKeptPreview(conversation: Conversation, scope: Scope): Conversation {
  if ((conversation.lastMessageSeq ?? 0) > floorOf(scope)) return conversation;
  return { ...conversation, lastMessage: null, lastMessageId: null, lastMessageSeq: null };
}

function withConversation(state: State, conversation: Conversation): State {
  const { scopeId, lastMessage } = conversation;
  const scope = state.scopes[scopeId];
  if (!scope || !isStreamed(scope)) return state;
  const known = state.conversations[scopeId];
  const winner = known && known.revision > conversation.revision ? known : conversation;
  const listed = withKeptPreview(winner, scope);
  const next = { ...state, conversations: { ...state.conversations, [scopeId]: listed } };
  return withMessages(next, scopeId, lastMessage ? [lastMessage] : []);
}

function withCounts(message: Message, counts: ReactionCounts | undefined): Message {
  if (!counts || counts.reactionRevision <= message.reactionRevision) return message;
  return { ...message, reactions: counts.reactions, reactionRevision: counts.reactionRevision };
}

function withBadge(message: Message, summary: ThreadSummary | undefined): Message {
  if (!summary || summary.revision <= message.revision) return message;
  return { ...message, thread: summary.thread, revision: summary.revision };
}

function merged(known: Message | undefined, message: Message): Message {
  if (!known) return message;
  if (known.state === "streaming" && message.state === "streaming") {
    // Appends raise no revision, and the text only grows.
    const isLonger = (message.body ?? "").length > (known.body ?? "").length;
    const body = isLonger ? message.body : known.body;
    [known, message] = [
      { ...known, body },
      { ...message, body },
    ];
  }
  return message.revision > known.revision
    ? withCounts(message, known)
    : withCounts(known, message);
}

function streaming(state: State, { scopeId, messageId }: Delta): Message | undefined {
  const message = state.timelines[scopeId]?.messages.findLast((m) => m.messageId === messageId);
  return message?.state === "streaming" ? message : undefined;
}

/** Whether text is missing before this delta, so that its message has to be read again. */
export function leavesGap(state: State, delta: Delta): boolean {
  const message = streaming(state, delta);
  return message !== undefined && delta.offset > codePoints(message.body ?? "");
}

function codePoints(text: string): number {
  return text.length - (text.match(/[\ud800-\udbff]/g)?.length ?? 0);
}

function withDelta(state: State, delta: Delta): State {
  const message = streaming(state, delta);
  const repeated = codePoints(message?.body ?? "") - delta.offset;
  if (!message || repeated < 0) return state;
  const body = (message.body ?? "") + [...delta.text].slice(repeated).join("");
  return withMessages(state, delta.scopeId, [{ ...message, body }]);
}

function withMessages(state: State, scopeId: string, page: Message[], isNewest = false): State {
  const scope = state.scopes[scopeId];
  if (!scope) return state;
  const timeline = state.timelines[scopeId] ?? EMPTY_TIMELINE;
  const messages = [...timeline.messages];
  const earlyReactions = { ...timeline.earlyReactions };
  const earlyThreads = { ...timeline.earlyThreads };
  for (const message of page) {
    // Under the floor there are only the roots of threads, and those have no text.
    if (message.seq <= floorOf(scope) && !(message.deleted && message.thread)) continue;
    const at = messages.findLastIndex((known) => known.seq < message.seq) + 1;
    const known = messages[at]?.seq === message.seq ? messages[at] : undefined;
    const best = withCounts(merged(known, message), earlyReactions[message.seq]);
    messages.splice(at, known ? 1 : 0, withBadge(best, earlyThreads[message.seq]));
    delete earlyThreads[message.seq];
    delete earlyReactions[message.seq];
  }
  const isLoaded = timeline.isLoaded || isNewest;
  const timelines = {
    ...state.timelines,
    [scopeId]: { messages, earlyReactions, earlyThreads, isLoaded },
  };
  const newest = messages.at(-1);
  return newest ? withTail({ ...state, timelines }, scope, newest) : { ...state, timelines };
}

function withTail(state: State, scope: Scope, newest: Message): State {
  const next = newest.seq > scope.lastSeq ? put(state, { ...scope, lastSeq: newest.seq }) : state;
  const conversation = state.conversations[scope.scopeId];
  const firstListed = conversation?.lastMessageSeq ?? scope.effectiveFromSeq ?? 1;
  if (!conversation || newest.seq < firstListed || newest.seq <= floorOf(scope)) return next;
  const listed: Conversation = {
    ...conversation,
    lastMessage: newest,
    lastMessageId: newest.messageId,
    lastMessageSeq: newest.seq,
    sortAt: newest.createdAt,
  };
  return { ...next, conversations: { ...next.conversations, [scope.scopeId]: listed } };
}

function withNewMessage(state: State, message: Message): State {
  const { scopeId, authorMemberId } = message;
  const scope = state.scopes[scopeId];
  if (!scope) return state;
  const isNews =
    isStreamed(scope) &&
    authorMemberId !== state.memberId &&
    !message.deleted &&
    !isSilenced(state, scope) &&
    message.seq > floorOf(scope) &&
    message.seq > (state.readState[scopeId]?.lastReadSeq ?? scope.lastSeq);
  const presence = filtered(state.presence, (key) => key !== `typing:${scopeId}:${authorMemberId}`);
  const isMention = isNews && mentionsMe(state, message);
  const hasUnread = scope.hasUnread || isMention || (isNews && !isQuiet(state, scope));
  const hasMention = scope.hasMention || isMention;
  const next = put({ ...state, presence }, { ...scope, hasUnread, hasMention });
  return withMessages(next, scopeId, [message]);
}

function withReactions(state: State, scopeId: string, seq: number, counts: ReactionCounts): State {
  if (!state.scopes[scopeId]) return state;
  const timeline = state.timelines[scopeId] ?? EMPTY_TIMELINE;
  const message = timeline.messages.findLast((known) => known.seq === seq);
  if (message) return withMessages(state, scopeId, [withCounts(message, counts)]);
  const { reactions, reactionRevision } = counts;
  if (reactionRevision <= (timeline.earlyReactions[seq]?.reactionRevision ?? 0)) return state;
  const earlyReactions = { ...timeline.earlyReactions, [seq]: { reactions, reactionRevision } };
  return {
    ...state,
    timelines: { ...state.timelines, [scopeId]: { ...timeline, earlyReactions } },
  };
}

function withThread(state: State, change: Schemas["ThreadPayload"]): State {
  const { scopeId, seq, thread, revision } = change;
  if (!state.scopes[scopeId]) return state;
  const timeline = state.timelines[scopeId] ?? EMPTY_TIMELINE;
  const message = timeline.messages.findLast((known) => known.seq === seq);
  if (message) return withMessages(state, scopeId, [withBadge(message, change)]);
  if (revision <= (timeline.earlyThreads[seq]?.revision ?? 0)) return state;
  const earlyThreads = { ...timeline.earlyThreads, [seq]: { thread, revision } };
  return { ...state, timelines: { ...state.timelines, [scopeId]: { ...timeline, earlyThreads } } };
}

function withReadState(state: State, readState: ReadState): State {
  const { scopeId } = readState;
  if (!state.scopes[scopeId]) return state;
  const known = state.readState[scopeId] ?? readState;
  const peers = { ...known.peers };
  for (const [peer, seq] of Object.entries(readState.peers)) {
    peers[peer] = Math.max(seq, peers[peer] ?? 0);
  }
  const winner = readState.revision >= known.revision ? readState : known;
  return { ...state, readState: { ...state.readState, [scopeId]: { ...winner, peers } } };
}

function withReading(state: State, reading: Schemas["ReadPayload"]): State {
  const { scopeId, memberId, readSeq, readState, hasUnread, hasMention = false } = reading;
  const [scope, known] = [state.scopes[scopeId], state.readState[scopeId]];
  if (!scope) return state;
  if (!readState) {
    return known ? withReadState(state, { ...known, peers: { [memberId]: readSeq } }) : state;
  }
  const isCurrent = hasUnread !== undefined && readState.revision >= (known?.revision ?? 0);
  const next = isCurrent ? put(state, { ...scope, hasUnread, hasMention }) : state;
  return withReadState(next, readState);
}

function withPresence(state: State, change: Schemas["PresencePayload"], now: number): State {
  const known = state.presence[change.presenceKey];
  if (known && known.revision >= change.revision) return state;
  const presence = filtered(state.presence, (_, other) => other.expiresAt > now);
  presence[change.presenceKey] = { ...change, expiresAt: now + change.ttlMs };
  return { ...state, presence };
}
