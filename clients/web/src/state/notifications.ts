/** Telling of mentions and DMs: by the stream while a tab is open, and by Web Push while none is in
 * sight. */
import { computed, effect, signal } from "@preact/signals";
import {
  type Client,
  floorOf,
  isQuiet,
  isSilenced,
  type Message,
  mentionsMe,
} from "agentteam-client";
import { show, type Told } from "../../worker/notification.js";
import { previewOf } from "../markdown/preview.js";
import type { Account } from "./account.js";
import type { Chat, News } from "./chat.js";
import { unlessMissing } from "./missing.js";
import { act, explain } from "./notices.js";
import { navigate, parseRoute } from "./route.js";
import { Shelf } from "./shelf.js";
import { onForget } from "./storage.js";
import { canNotify, silenceWorker, worker } from "./worker.js";

/** Long enough for a tab or a device that shows the message to mark it read. */
const UNREAD_FOR_MS = 1_500;

export interface Choice {
  preview: boolean;
}

const settings = new Shelf<Choice>("notifications:");
const SETTING = "choice";

export const permission = signal(canNotify ? Notification.permission : "denied");
/** Why nothing will come while no tab is open. */
export const pushFailure = signal("");

onForget(() => {
  settings.set(SETTING, undefined); // The stream goes on until the page has reloaded.
  return silenceWorker();
});

/** Undefined while notifications are off. */
export function chosen(): Choice | undefined {
  return permission.value === "granted" ? settings.all.get(SETTING) : undefined;
}

/** Call it from a click: a browser asks for permission only then. */
export async function choose(client: Client, choice: Choice | undefined): Promise<void> {
  if (choice) permission.value = await Notification.requestPermission();
  if (choice && permission.value !== "granted") return;
  settings.set(SETTING, choice);
  await (choice ? subscribe(client, choice) : silenceWorker());
}

export function startNotifying(account: Account): void {
  if (!canNotify) return;
  settings.open();
  const choice = chosen();
  if (choice) void subscribe(account.client, choice); // A browser may have changed its endpoint.
  navigator.serviceWorker.onmessage = ({ data }) => navigate(parseRoute(data.hash));
  addEventListener("focus", () => {
    permission.value = Notification.permission;
  });
  effect(() => {
    const chat = account.chat.value;
    const watcher = chat && new Watcher(chat);
    return chat?.listen((news) => chosen() && watcher?.hear(news));
  });
  // Text, so that a poll which finds the same workspaces sets nothing off.
  const joined = computed(() => account.workspaces.value.map((each) => each.workspaceId).join());
  effect(() => {
    const ids = joined.value;
    if (chosen()) void withdraw(({ workspaceId }) => !ids.includes(workspaceId));
  });
}

type Shown = Omit<Told, "reason" | "preview">;

/** Nobody asked for it, so a failure is not reported. The next snapshot tries again. */
async function withdraw(isOver: (shown: Shown) => boolean | Promise<boolean>): Promise<void> {
  const all = await worker().then(
    (registration) => registration.getNotifications(),
    () => [],
  );
  await Promise.allSettled(all.map(async (shown) => (await isOver(shown.data)) && shown.close()));
}

async function subscribe(client: Client, choice: Choice): Promise<void> {
  try {
    const { pushManager } = await worker();
    const options = { userVisibleOnly: true, applicationServerKey: await client.pushKey() };
    const subscription = await pushManager.subscribe(options).catch(async (error) => {
      // One that was made with another key, as before a new database, is in the way.
      if (error.name !== "InvalidStateError") throw error;
      await (await pushManager.getSubscription())?.unsubscribe();
      return pushManager.subscribe(options);
    });
    if (chosen()) await client.subscribePush(subscription.toJSON(), choice);
    else await subscription.unsubscribe(); // They were turned off meanwhile.
    pushFailure.value = "";
  } catch (error) {
    pushFailure.value = explain(error);
  }
}

/** Notifies by the rules of a push, for the open workspace. */
class Watcher {
  /** Answers whose start was heard. They are told of once they are complete. */
  readonly #streaming = new Set<string>();

  constructor(readonly chat: Chat) {}

  hear(news: News): void {
    if (news.type === "message.created" || news.type === "message.updated") {
      const { message } = news.payload;
      if (message.state === "streaming") return void this.#streaming.add(message.messageId);
      const isNew = this.#streaming.delete(message.messageId) || news.type === "message.created";
      if (isNew) setTimeout(() => act(() => this.#tell(message)), UNREAD_FOR_MS);
    } else if (news.type === "message.deleted") {
      void withdraw(({ messageId }) => messageId === news.payload.message.messageId);
    } else if (news.type === "scope.removed") {
      // Its threads may get no event of their own.
      void withdraw((shown) => [shown.scopeId, shown.parentScopeId].includes(news.payload.scopeId));
    } else if (
      news.type === "read_state.changed" ||
      (news.type === "scope.upserted" && news.payload.scope.floorSeq)
    ) {
      void withdraw((shown) => shown.scopeId === news.scopeId && !this.#isUnread(shown));
    } else if (news.type === "snapshot") {
      void withdraw((shown) => this.#hasEndedUnheard(shown));
    }
  }

  /** Whether its message was read, deleted or lost while no page was listening. */
  async #hasEndedUnheard(shown: Shown): Promise<boolean> {
    const { workspaceId, store, api } = this.chat;
    if (shown.workspaceId !== workspaceId) return false;
    if (shown.scopeId in store.state.scopes && !this.#isUnread(shown)) return true;
    const message = await api.message(shown).catch(unlessMissing);
    return !message || message.deleted;
  }

  #isUnread({ scopeId, seq }: Pick<Message, "scopeId" | "seq">): boolean {
    const { scopes, readState } = this.chat.store.state;
    const passed = Math.max(readState[scopeId]?.lastReadSeq ?? 0, floorOf(scopes[scopeId]));
    return scopeId in scopes && seq > passed;
  }

  async #tell({ scopeId, messageId, seq }: Message): Promise<void> {
    const { workspaceId, store, directory } = this.chat;
    const { state } = store;
    const scope = state.scopes[scopeId];
    // As it is now: it may have been edited or deleted.
    const message = state.timelines[scopeId]?.messages.findLast((each) => each.seq === seq);
    if (!scope || !message || message.deleted || !this.#isUnread(message)) return;
    const parent = state.scopes[scope.parentScopeId ?? ""] ?? scope;
    const isMention = mentionsMe(state, message);
    const isDirect = parent.type === "dm" && !isQuiet(state, scope);
    const isWhole = (message.state ?? "complete") === "complete";
    const isOwn = message.authorMemberId === state.memberId;
    if (!(isMention || isDirect) || !isWhole || isOwn || isSilenced(state, scope)) return;
    const choice = chosen();
    if (!choice) return;
    const preview = {
      authorName: directory.nameOf(message.authorMemberId),
      channelName: parent.name ?? null,
      text: previewOf(message, directory.nameOf),
    };
    await show(await worker(), {
      reason: isMention ? "mention" : "dm",
      workspaceId,
      scopeId,
      parentScopeId: scope.parentScopeId,
      messageId,
      seq,
      preview: choice.preview ? preview : null,
    });
  }
}
