/** What the sidebar lists, and why each dot is lit. */
import { conversationList, floorOf, type Scope, type State } from "agentteam-client";

const READ_THREADS_SHOWN = 5;
export type Section = "pinned" | Scope["type"];

export function sectionsOf(state: State): Record<Section, Scope[]> {
  const all: Record<Section, Scope[]> = { pinned: [], channel: [], dm: [], thread: [] };
  for (const { scopeId, pinned, archived, kind } of conversationList(state)) {
    const scope = state.scopes[scopeId];
    const isPutAway = archived || (kind === "thread" && all.thread.length >= READ_THREADS_SHOWN);
    if (scope && (scope.hasUnread || !isPutAway)) all[pinned ? "pinned" : kind].push(scope);
  }
  return all;
}

export function unreadCause(
  state: State,
  scope: Scope,
): "mention" | "message" | "reaction" | undefined {
  if (!scope.hasUnread) return undefined;
  if (scope.hasMention) return "mention";
  const readSeq = Math.max(state.readState[scope.scopeId]?.lastReadSeq ?? 0, floorOf(scope));
  const after = state.timelines[scope.scopeId]?.messages.filter(({ seq }) => seq > readSeq) ?? [];
  const isAllKnown = after.length >= scope.lastSeq - readSeq;
  const hasNews = after.some((each) => !each.deleted && each.authorMemberId !== state.memberId);
  return hasNews || !isAllKnown ? "message" : "reaction";
}
