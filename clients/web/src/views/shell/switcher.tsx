import { useSignal } from "@preact/signals";
import { conversationList } from "agentteam-client";
import type { ComponentChild } from "preact";
import { useEffect, useLayoutEffect, useRef } from "preact/hooks";
import { ranked } from "../../ranking.js";
import { listChannels } from "../../state/channels.js";
import { closeDialog } from "../../state/dialogs.js";
import { act } from "../../state/notices.js";
import { navigate } from "../../state/route.js";
import { t } from "../../words/index.js";
import { useAccount, useChat } from "../context.js";
import { useLoaded } from "../controls.js";
import { Dialog } from "../dialog.js";
import { Avatar, Dot, Icon, MemberAvatar, ScopeMark } from "../parts.js";

const SHOWN = 30;

interface Place {
  id: string;
  name: string;
  mark: ComponentChild;
  note?: string | null | false;
  isUnread?: boolean;
  /** It asks the server first, and closes the dialog itself. */
  isSlow?: boolean;
  go(): unknown;
}

/** Conversations, the unread first; then other channels, people and workspaces. */
function usePlaces(): Place[] {
  const [account, chat] = [useAccount(), useChat()];
  const channels = useLoaded(() => listChannels(chat.api, "all")).value ?? [];
  useEffect(() => chat.listPeople(), []);
  const { state } = chat;
  const own = conversationList(state).flatMap(({ scopeId }) => state.scopes[scopeId] ?? []);
  own.sort((a, b) => Number(b.hasUnread) - Number(a.hasUnread));
  const scopes = [...own, ...channels.filter(({ scopeId }) => !state.conversations[scopeId])];
  const dms = scopes.filter(({ type }) => type === "dm").map((dm) => chat.peersIn(dm).join());
  const people = chat.directory
    .present()
    .filter(({ memberId, kind }) => kind !== "service" && !dms.includes(memberId));
  const workspaces = account.workspaces.value.filter((w) => w.workspaceId !== chat.workspaceId);
  return [
    ...scopes
      .filter((scope) => scope.type !== "thread" || scope.hasUnread)
      .map((scope) => ({
        id: scope.scopeId,
        name: chat.titleOf(scope),
        mark: <ScopeMark scope={scope} />,
        note: scope.archived ? t("Archived") : !scope.joined && t("Not joined"),
        isUnread: scope.hasUnread,
        go: () => chat.openScope(scope),
      })),
    ...people.map(({ memberId }) => ({
      id: memberId,
      name: chat.directory.labelOf(memberId),
      mark: <MemberAvatar memberId={memberId} />,
      isSlow: true,
      go: () => chat.openNew({ type: "dm", memberIds: [memberId] }),
    })),
    ...workspaces.map(({ workspaceId, name, hasUnread }) => ({
      id: workspaceId,
      name,
      mark: <Avatar name={name} />,
      note: t("Workspace"),
      isUnread: Boolean(hasUnread),
      go: () => navigate({ workspaceId }),
    })),
  ];
}

export function Switcher() {
  const chat = useChat();
  const [typed, chosenId, isBusy] = [useSignal(""), useSignal(""), useSignal(false)];
  const list = useRef<HTMLDivElement>(null);
  const search = typed.value.trim();
  const places = ranked(usePlaces(), search.replace(/^[#@]/, "")).slice(0, SHOWN);
  if (search) {
    places.push({
      id: "search",
      name: t("Search for “{query}”", { query: search }),
      mark: (
        <span class="mark">
          <Icon name="search" />
        </span>
      ),
      go: () => chat.openList({ search }),
    });
  }
  const at = Math.max(
    0,
    places.findIndex(({ id }) => id === chosenId.value),
  );
  useLayoutEffect(() => list.current?.children[at]?.scrollIntoView({ block: "nearest" }), [at]);
  const go = async (place: Place | undefined) => {
    if (!place || isBusy.value) return;
    if (!place.isSlow) closeDialog();
    isBusy.value = true;
    await act(place.go);
    isBusy.value = false;
  };
  const onKeyDown = (event: KeyboardEvent) => {
    const step = { ArrowUp: -1, ArrowDown: 1 }[event.key];
    if (!step && event.key !== "Enter") return;
    event.preventDefault();
    if (step) chosenId.value = places.at((at + step) % places.length)?.id ?? "";
    else void go(places[at]);
  };
  return (
    <Dialog title={t("Go to…")}>
      <label class="field">
        <span class="unseen">{t("A channel, a person or a search")}</span>
        <input
          role="combobox"
          autocomplete="off"
          placeholder={t("A channel, a person or a search")}
          aria-expanded="true"
          aria-controls="places"
          aria-activedescendant={places[at] && `place-${places[at].id}`}
          aria-busy={isBusy.value}
          readOnly={isBusy.value}
          value={typed.value}
          onInput={(event) => ([typed.value, chosenId.value] = [event.currentTarget.value, ""])}
          onKeyDown={onKeyDown}
        />
      </label>
      <div
        ref={list}
        id="places"
        class="list tall switcher"
        role="listbox"
        aria-label={t("Go to…")}
      >
        {places.map((place, index) => (
          <button
            key={place.id}
            id={`place-${place.id}`}
            type="button"
            class="item"
            role="option"
            tabIndex={-1}
            aria-selected={index === at}
            onClick={() => go(place)}
          >
            {place.mark}
            <span class="grow">{place.name}</span>
            {place.note && <span class="quiet small">{place.note}</span>}
            {place.isUnread && <Dot />}
          </button>
        ))}
      </div>
      <p class="quiet small">{t("Ctrl+/ lists the keyboard shortcuts.")}</p>
    </Dialog>
  );
}
