import { floorOf, type Message, mentionsMe } from "agentteam-client";
import { useLayoutEffect, useRef } from "preact/hooks";
import type { Place } from "../../state/feed/place.js";
import { route } from "../../state/route.js";
import { counted, t } from "../../words/index.js";
import { PendingRows } from "../composer/pending.js";
import { useChat } from "../context.js";
import { Icon } from "../parts.js";
import { focusPane } from "./focus.js";
import { Purged } from "./purged.js";
import { Row } from "./row.js";
import type { Viewport } from "./viewport.js";

interface Props {
  viewport: Viewport;
  place: Place;
  /** The message that the address names. */
  seq?: number;
}

/** A pane's messages. */
export function Feed({ viewport, place, seq }: Props) {
  const chat = useChat();
  const { state } = chat;
  const { target, pager, pivot } = viewport;
  const { scope, root, parent, mayWrite, isLoaded } = place;
  const shown = viewport.choose();
  const element = useWatchedList(viewport);
  const isFollowing = pivot.value === undefined;
  const tabStop = shown.find((m) => m.seq === viewport.tabStopSeq.value) ?? shown.at(-1);
  const isAtStart = isLoaded && (shown[0]?.seq ?? (scope?.lastSeq ?? 0) + 1) <= floorOf(scope) + 1;
  const isAtEnd = (shown.at(-1)?.seq ?? floorOf(scope)) >= (scope?.lastSeq ?? 0);
  const rights = (message: Message) => ({
    message,
    target,
    mayWrite,
    mayChoose: mayWrite && state.isPerson,
    mayDelete: chat.isAdmin || (message.authorMemberId === state.memberId && !parent?.archived),
    mentionsMe: mentionsMe(state, message),
  });
  return (
    <div class="feed-frame">
      <div
        ref={element}
        class="feed"
        role="log"
        tabindex={-1}
        aria-label={t("Messages")}
        aria-live={isFollowing ? "polite" : "off"}
        aria-busy={pager.isBusy.value || !isLoaded}
        onScroll={viewport.onScroll}
        onKeyDown={(event) => onKey(event, viewport)}
      >
        <div class="rows">
          <div class="feed-start">
            {root && (isAtStart || !shown.length) && <Row {...rights(root)} />}
            {isAtStart ? <Start place={place} /> : <p class="quiet">{t("Loading messages…")}</p>}
          </div>
          {shown.map((message, at) => (
            <Row
              key={message.messageId}
              {...rights(message)}
              previousAt={(shown[at - 1] ?? root)?.createdAt}
              previousAuthorId={shown[at - 1]?.authorMemberId}
              isFirstUnread={message.seq === viewport.firstUnreadSeq.value}
              isHighlighted={message.seq === seq}
              isTabStop={message === tabStop}
              search={message.seq === seq ? route.value.search : undefined}
            />
          ))}
          {isAtEnd && <Receipt place={place} last={shown.at(-1)} />}
          {isAtEnd && <PendingRows target={target} />}
        </div>
      </div>
      <Overlay viewport={viewport} />
      {shown.length > 0 && !isFollowing && (
        <button type="button" class="button to-newest" onClick={viewport.showNewest}>
          <Icon name="down" />
          {t(scope?.hasUnread ? "New messages" : "Latest")}
        </button>
      )}
    </div>
  );
}

/** Rows also change by themselves, as when a picture loads, and the reader comes and goes. */
function useWatchedList(viewport: Viewport) {
  const element = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    const list = element.current as HTMLElement;
    viewport.scroller.element = list;
    const sizes = new ResizeObserver(viewport.settle);
    for (const watched of [list, ...list.children]) sizes.observe(watched);
    const listening = new AbortController();
    const { signal } = listening;
    const steer = (event: Event) => {
      viewport.scroller.isSteeredUp = !(event instanceof WheelEvent && event.deltaY >= 0);
    };
    for (const type of ["wheel", "touchmove"])
      list.addEventListener(type, steer, { passive: true });
    addEventListener("focus", viewport.onScroll, { signal });
    document.addEventListener("visibilitychange", viewport.onScroll, { signal });
    return () => {
      sizes.disconnect();
      listening.abort();
      viewport.close();
    };
  }, []);
  useLayoutEffect(viewport.settle);
  return element;
}

function onKey(event: KeyboardEvent, viewport: Viewport): void {
  const [list, from] = [event.currentTarget as HTMLElement, event.target as HTMLElement];
  if (event.defaultPrevented || event.altKey || from.matches("textarea")) return;
  viewport.engage();
  // With something open beside the conversation, Esc is the shell's, to close that.
  if (event.key === "Escape" && !document.querySelector("aside")) focusPane(list.closest(".pane"));
  const step = { ArrowUp: -1, ArrowDown: 1 }[event.key];
  if (!step) return;
  event.preventDefault();
  const rows = [...list.querySelectorAll<HTMLElement>(".message")];
  const at = rows.findIndex((row) => row.contains(from));
  (at < 0 ? rows.findLast((row) => row.tabIndex === 0) : rows[at + step])?.focus();
}

function Start({ place: { root, scope } }: { place: Place }) {
  const chat = useChat();
  if (root) {
    const count = root.thread?.replyCount;
    return (
      <div class="divider">
        {count ? counted(count, "{count} reply", "{count} replies") : t("No replies yet")}
      </div>
    );
  }
  const title = scope ? chat.titleOf(scope) : "";
  return (
    <div class="intro">
      <h3>{scope?.type === "channel" ? t("Welcome to #{title}", { title }) : title}</h3>
      {scope && floorOf(scope) > 0 ? (
        <Purged scope={scope} />
      ) : (
        <p>{t(scope?.lastSeq ? "This is where the conversation begins." : "No messages yet.")}</p>
      )}
    </div>
  );
}

function Receipt({ place: { scope }, last }: { place: Place; last?: Message }) {
  const { state, directory } = useChat();
  if (scope?.type !== "dm" || last?.authorMemberId !== state.memberId) return null;
  const peers = Object.entries(state.readState[scope.scopeId]?.peers ?? {});
  const names = peers.filter(([, seq]) => seq >= last.seq).map(([id]) => directory.nameOf(id));
  return names.length ? (
    <p class="receipt">{t("Seen by {names}", { names: names.join(", ") })}</p>
  ) : null;
}

function Overlay({ viewport }: { viewport: Viewport }) {
  const { failure } = viewport.pager;
  const retry = () => {
    failure.value = "";
    viewport.settle();
  };
  if (failure.value) {
    return (
      <p class="feed-note" role="alert">
        {failure.value}
        <button type="button" class="link" onClick={retry}>
          {t("Try again")}
        </button>
      </p>
    );
  }
  return viewport.hasUnreadAbove.value ? (
    <p class="feed-note">
      <button type="button" class="link" onClick={viewport.showUnread}>
        {t("Go to the first unread")}
      </button>
      <button type="button" class="link" onClick={viewport.markAllRead}>
        {t("Mark as read")}
      </button>
    </p>
  ) : null;
}
