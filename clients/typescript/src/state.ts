/** What a client knows of one workspace, and the questions that a screen asks of it. */
import type { Conversation, Message, ReadState, Role, Schemas, Scope } from "./types.js";

export type ReactionCounts = Pick<Message, "reactions" | "reactionRevision">;
export type ThreadSummary = Pick<Message, "thread" | "revision">;

export interface Timeline {
  /** Ascending by `seq`, possibly with gaps. */
  messages: readonly Message[];
  /** Whether the newest page has been loaded. */
  isLoaded: boolean;
  /** By `seq`: counts that came before their message, which may be on its way with older ones. */
  earlyReactions: Readonly<Record<number, ReactionCounts>>;
  /** The same for badges. */
  earlyThreads: Readonly<Record<number, ThreadSummary>>;
}

export type Presence = Schemas["PresencePayload"] & { expiresAt: number };
type ByScope<Value> = Readonly<Record<string, Value>>;

export interface State {
  memberId: string;
  viewerRole: Role;
  /** Whether `<@channel>` mentions this member. */
  isPerson: boolean;
  /** Rises whenever something is forgotten. An answer asked for earlier must be discarded. */
  epoch: number;
  scopes: ByScope<Scope>;
  conversations: ByScope<Conversation>;
  timelines: ByScope<Timeline>;
  readState: ByScope<ReadState>;
  presence: Readonly<Record<string, Presence>>;
  /** Continues the list of conversations; null at its end. */
  nextCursor: string | null;
}

export const emptyState: State = {
  memberId: "",
  viewerRole: "guest",
  isPerson: true,
  epoch: 0,
  scopes: {},
  conversations: {},
  timelines: {},
  readState: {},
  presence: {},
  nextCursor: null,
};

/** As in a snapshot: pinned first and archived last, and otherwise the most recent first. */
export function conversationList(state: State): Conversation[] {
  return Object.values(state.conversations).sort(
    (a, b) =>
      Number(a.archived) - Number(b.archived) ||
      Number(b.pinned && !b.archived) - Number(a.pinned && !a.archived) ||
      Date.parse(b.sortAt) - Date.parse(a.sortAt) ||
      (a.scopeId < b.scopeId ? 1 : -1),
  );
}

/** The known messages of a scope's history. Its timeline may also hold the purged roots of threads. */
export function knownHistory(state: State, scopeId: string): readonly Message[] {
  const messages = state.timelines[scopeId]?.messages ?? [];
  const floor = floorOf(state.scopes[scopeId]);
  const hasPurged = messages[0] !== undefined && messages[0].seq <= floor;
  return hasPurged ? messages.filter(({ seq }) => seq > floor) : messages;
}

/** The known messages that run without a gap through `seq`, or else up to the newest. */
export function messageRun(state: State, scopeId: string, seq?: number): readonly Message[] {
  const messages = knownHistory(state, scopeId);
  const follows = (at: number) => at > 0 && messages[at]?.seq === (messages[at - 1]?.seq ?? 0) + 1;
  let first = seq === undefined ? messages.length - 1 : messages.findIndex((m) => m.seq === seq);
  if (first < 0) return [];
  let last = first;
  while (follows(first)) first--;
  while (follows(last + 1)) last++;
  return messages.slice(first, last + 1);
}

/** The `seq` through which the scope's messages have been purged. */
export function floorOf(scope: Scope | undefined): number {
  return scope?.floorSeq ?? 0;
}

/** Whether the scope's events reach this member. */
export function isStreamed(scope: Scope): boolean {
  return scope.joined && !scope.archived;
}

/** A parent's setting covers its threads. */
function isSetTo(state: State, scope: Scope, ...modes: Scope["notification"][]): boolean {
  const parent = scope.parentScopeId ? state.scopes[scope.parentScopeId] : undefined;
  return [scope, parent].some((each) => each && modes.includes(each.notification));
}

export function isSilenced(state: State, scope: Scope): boolean {
  return isSetTo(state, scope, "mute", "no-wake");
}

/** Whether only mentions make it unread. */
export function isQuiet(state: State, scope: Scope): boolean {
  return isSetTo(state, scope, "quiet");
}

export function mentionsMe(state: State, { authorMemberId, mentions = [] }: Message): boolean {
  const isForAll = state.isPerson && mentions.includes("channel");
  return authorMemberId !== state.memberId && (isForAll || mentions.includes(state.memberId));
}

export function membersWho(
  state: State,
  activity: "typing" | "active",
  scopeId: string,
  now: number,
): string[] {
  return Object.values(state.presence)
    .filter((p) => p.scopeId === scopeId && p.state === activity && p.expiresAt > now)
    .map((p) => p.memberId);
}
