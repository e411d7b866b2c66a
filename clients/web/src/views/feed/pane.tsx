import type { RefObject } from "preact";
import { useEffect, useLayoutEffect, useMemo, useRef } from "preact/hooks";
import { placeOf } from "../../state/feed/place.js";
import { hrefOf, isListInFront, type Route, route, wasAsked } from "../../state/route.js";
import { t } from "../../words/index.js";
import { useChat } from "../context.js";
import { Empty } from "../parts.js";
import { Causes } from "./causes.js";
import { Feed } from "./feed.js";
import { recoverFocus, useFocusKeeper } from "./focus.js";
import { Footer } from "./footer.js";
import { ConversationHeader, ThreadHeader } from "./headers.js";
import { useLoading, useSubscription } from "./loading.js";
import { Viewport } from "./viewport.js";

interface Props {
  scopeId: string;
  rootId?: string;
  /** A message to show, in place of the first unread or the newest. */
  seq?: number;
}

/** A conversation, or with `rootId` the thread under one of its messages. Key it by those two. */
export function Pane({ scopeId, rootId, seq }: Props) {
  const chat = useChat();
  const { workspaceId } = chat;
  const viewport = useMemo(() => new Viewport(chat, { workspaceId, scopeId, rootId }), []);
  const { target } = viewport;
  const place = placeOf(chat.state, target);
  const element = useRef<HTMLElement>(null);
  const failure = useLoading(chat, target, place);
  useSubscription(chat, place);
  useFocusKeeper(element);
  useRoute(viewport, seq, element);
  useEffect(() => chat.listen((news) => viewport.note(news)), []);
  const retry = () => {
    failure.value = "";
  };
  return (
    <section
      ref={element}
      class="pane"
      aria-label={t(rootId ? "Thread" : "Conversation")}
      onPointerDown={viewport.engage}
      onWheel={viewport.engage}
      onInput={viewport.engage}
    >
      {rootId ? (
        <ThreadHeader place={place} target={target} />
      ) : (
        <ConversationHeader place={place} />
      )}
      {place.scope && <Causes activity={viewport.activity} scope={place.scope} />}
      {failure.value ? (
        <Empty title={t("This did not load")} text={failure.value}>
          <button type="button" class="button" onClick={retry}>
            {t("Try again")}
          </button>
        </Empty>
      ) : (
        <Feed viewport={viewport} place={place} seq={seq} />
      )}
      <Footer place={place} viewport={viewport} />
    </section>
  );
}

/** Goes to the message that the address names, and also when the same link is followed again. */
function useRoute(viewport: Viewport, seq: number | undefined, pane: RefObject<Element | null>) {
  const now = route.value;
  const previous = useRef<{ route: Route; seq?: number }>(undefined);
  const before = previous.current;
  useMemo(() => {
    if (seq && (seq !== before?.seq || isFollowedAgain(before.route, now))) viewport.show(seq);
  }, [now, seq]);
  useLayoutEffect(() => {
    previous.current = { route: now, seq };
    const isInFront = viewport.target.rootId || !(now.thread || isListInFront(now));
    if (isInFront && (viewport.target.rootId || wasAsked(now))) viewport.engage();
    const rootId = before?.route.thread;
    const row = rootId ? `[data-id="${CSS.escape(rootId)}"]` : ".highlighted";
    if (isInFront && (before || seq)) recoverFocus(pane.current, row);
  }, [now, seq]);
}

function isFollowedAgain(before: Route, now: Route): boolean {
  return before !== now && hrefOf({ ...before, front: undefined }) === hrefOf(now);
}
