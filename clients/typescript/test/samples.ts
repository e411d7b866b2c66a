import type {
  Conversation,
  Message,
  ReadState,
  Scope,
  Snapshot,
  StreamEvent,
} from "../src/index.js";

export const ME = "mem_me";
export const OTHER = "mem_other";
const at = (seconds: number) => new Date(seconds * 1000).toISOString();

export function scope(scopeId: string, more: Partial<Scope> = {}): Scope {
  return {
    scopeId,
    workspaceId: "wsp",
    conversationId: `cnv_${scopeId}`,
    type: "channel",
    name: scopeId,
    topic: null,
    visibility: "private",
    archived: false,
    createdBy: ME,
    createdAt: at(0),
    memberCount: 2,
    memberIds: null,
    parentScopeId: null,
    parentMessageId: null,
    joined: true,
    notification: "active",
    effectiveFromSeq: 1,
    revision: 1,
    lastSeq: 0,
    lastActivitySeq: 0,
    hasUnread: false,
    hasMention: false,
    ...more,
  };
}

export function message(scopeId: string, seq: number, more: Partial<Message> = {}): Message {
  return {
    messageId: `msg_${scopeId}${seq}`,
    scopeId,
    seq,
    revision: 1,
    authorMemberId: OTHER,
    body: `text ${seq}`,
    createdAt: at(seq),
    editedAt: null,
    deleted: false,
    clientMessageId: null,
    reactions: [],
    reactionRevision: 0,
    thread: null,
    ...more,
  };
}

export function conversation(scopeId: string, more: Partial<Conversation> = {}): Conversation {
  return {
    conversationId: `cnv_${scopeId}`,
    scopeId,
    kind: "channel",
    pinned: false,
    archived: false,
    revision: 1,
    sortAt: at(0),
    lastMessageId: null,
    lastMessageSeq: null,
    lastMessage: null,
    ...more,
  };
}

export function readState(scopeId: string, more: Partial<ReadState> = {}): ReadState {
  return {
    scopeId,
    memberId: ME,
    lastReadSeq: 0,
    lastReadActivitySeq: 0,
    revision: 1,
    peers: {},
    ...more,
  };
}

export function snapshot(...scopes: Scope[]): Snapshot {
  return {
    workspaceId: "wsp",
    memberId: ME,
    viewerRole: "member",
    snapshotVersion: "snap",
    streamCursor: "cursor",
    snapshotEventSeq: 0,
    cursorGeneration: "gen",
    serverTime: at(0),
    scopes,
    conversations: scopes.map(({ scopeId }) => conversation(scopeId)),
    messages: {},
    readState: Object.fromEntries(scopes.map(({ scopeId }) => [scopeId, readState(scopeId)])),
    nextCursor: null,
  };
}

export function event<Type extends StreamEvent["type"]>(
  type: Type,
  payload: Extract<StreamEvent, { type: Type }>["payload"],
) {
  return { type: "event", event: { type, payload, eventSeq: 1 } as StreamEvent, now: 0 } as const;
}

export function reaction({
  messageId,
  scopeId,
  seq,
  authorMemberId,
  reactions,
  reactionRevision,
}: Message) {
  const change = { memberId: OTHER, reaction: "👍", added: true, activitySeq: 1 };
  return event("reaction.changed", {
    messageId,
    scopeId,
    seq,
    authorMemberId,
    reactions,
    reactionRevision,
    ...change,
  });
}
