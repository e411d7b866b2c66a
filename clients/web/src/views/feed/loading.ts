import { signal, useSignal } from "@preact/signals";
import { ApiError, isStreamed } from "agentteam-client";
import { useEffect, useRef } from "preact/hooks";
import type { Chat, Target } from "../../state/chat.js";
import { closeDialog } from "../../state/dialogs.js";
import { type Place, placeOf } from "../../state/feed/place.js";
import { explain, notify } from "../../state/notices.js";
import { navigate, route } from "../../state/route.js";
import { t } from "../../words/index.js";

/** Keeps a pane loaded, since a snapshot or a removal can take away what it had.
 * Returns why it could not, which is cleared to try again. */
export function useLoading(chat: Chat, target: Target, { scope, isLoaded }: Place) {
  const [failure, isLoading] = [useSignal(""), useSignal(false)];
  const [hasLoaded, wasShown] = [useRef(false), useRef(false)];
  wasShown.current ||= scope !== undefined;
  // No events have kept current what is held of a scope that does not stream.
  const isCurrent = isLoaded && (hasLoaded.current || !scope || isStreamed(scope));
  const isDue = !isCurrent && !isLoading.value && !failure.value && chat.state.memberId !== "";
  useEffect(() => {
    if (!isDue) return;
    isLoading.value = true;
    load(chat, target)
      .then(
        (isVisible) => isVisible || lose(chat, target, wasShown.current),
        (error) => {
          if (error instanceof ApiError && [400, 404].includes(error.status))
            lose(chat, target, wasShown.current);
          else failure.value = explain(error);
        },
      )
      .finally(() => {
        hasLoaded.current = true;
        chat.publish();
        isLoading.value = false;
      });
  }, [isDue]);
  const thread = !target.rootId && scope?.type === "thread" ? scope : undefined;
  useEffect(() => {
    if (thread) navigate(chat.routeTo(thread, route.peek().at), { replace: true });
  }, [thread?.scopeId]);
  return failure;
}

async function load({ store, api }: Chat, target: Target): Promise<boolean> {
  const { scopeId, rootId: messageId } = target;
  if (!messageId) return store.open(scopeId);
  if (!store.state.scopes[scopeId] && !(await store.open(scopeId))) return false;
  const held = placeOf(store.state, target).root;
  const root = held ?? (await store.keep(api.message({ scopeId, messageId })));
  return !root.thread || store.open(root.thread.scopeId);
}

function lose(chat: Chat, { workspaceId, scopeId, rootId }: Target, wasShown: boolean): void {
  const now = route.peek();
  if (now.scopeId !== scopeId || (rootId && now.thread !== rootId)) return;
  if (rootId && chat.store.state.scopes[scopeId]) {
    navigate({ workspaceId, scopeId, at: now.at }, { replace: true });
    notify(t("That thread cannot be found."));
  } else {
    chat.closeMain({ replace: true });
    if (wasShown) closeDialog(); // It may be about this conversation.
    notify(t("That conversation is not open to you any more."));
  }
}

const isHidden = signal(document.hidden);
document.addEventListener("visibilitychange", () => {
  isHidden.value = document.hidden;
});

const onScreen = new Set<{ chat: Chat; scopeId: string }>();

/** Brings a scope's typing and agents' statuses, and its changes if it has not been joined. */
export function useSubscription(chat: Chat, { scope, parent }: Place): void {
  // A subscriber counts as present, and so gets no push.
  const scopeId = isHidden.value || parent?.archived ? undefined : scope?.scopeId;
  useEffect(() => {
    if (!scopeId) return;
    const entry = { chat, scopeId };
    const announce = () =>
      chat.store.stream.show([...onScreen].filter((e) => e.chat === chat).map((e) => e.scopeId));
    if (![...onScreen].some((e) => e.chat === chat)) chat.directory.askAgain(); // For statuses.
    onScreen.add(entry);
    announce();
    return () => {
      onScreen.delete(entry);
      announce();
    };
  }, [scopeId]);
}
