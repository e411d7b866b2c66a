import { isStreamed, type Message, type Scope, type State } from "agentteam-client";
import type { Target } from "../chat.js";

/** What is known of the things that a pane shows. */
export interface Place {
  /** The channel or DM, also when the pane is a thread in it. */
  parent?: Scope;
  root?: Message;
  /** The scope whose messages are listed. A thread has none before its first reply. */
  scope?: Scope;
  mayWrite: boolean;
  isLoaded: boolean;
}

export function placeOf(state: State, { scopeId, rootId }: Target): Place {
  const parent = state.scopes[scopeId];
  const candidates = rootId ? state.timelines[scopeId]?.messages : [];
  const root = candidates?.findLast((message) => message.messageId === rootId);
  const scope = rootId ? state.scopes[root?.thread?.scopeId ?? ""] : parent;
  const isLoaded = scope
    ? Boolean(state.timelines[scope.scopeId]?.isLoaded) &&
      (!isStreamed(scope) || scope.scopeId in state.readState)
    : root?.thread === null;
  return { parent, root, scope, isLoaded, mayWrite: parent !== undefined && isStreamed(parent) };
}
