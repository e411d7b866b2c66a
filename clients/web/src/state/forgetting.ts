/** Drops what the browser keeps for channels, workspaces and messages that are gone for good.
 *
 * Someone who has only lost access keeps their drafts and unsent messages, and the stream tells of
 * both alike. So the server is asked. */
import { computed, effect, untracked } from "@preact/signals";
import type { Account } from "./account.js";
import type { Chat, News } from "./chat.js";
import { drafts, type Edit, edits, endEdit } from "./drafts.js";
import { unlessMissing } from "./missing.js";
import { outbox } from "./outbox.js";
import { cancelUploads } from "./uploads.js";

/** The conversations that something is being written in. An older draft names no workspace. */
function written(): { workspaceId?: string; scopeId: string; drop(): void }[] {
  return [
    ...[...drafts.all].map(([key, { workspaceId }]) => ({
      workspaceId,
      scopeId: key.split("/")[0] ?? "",
      drop: () => drafts.set(key, undefined),
    })),
    ...outbox.entries.map((entry) => ({ ...entry, drop: () => outbox.discard(entry) })),
  ];
}

async function dropIfErased({ client }: Account, ids: (string | undefined)[]): Promise<void> {
  for (const id of new Set(ids)) {
    if (!id || !(await client.isErased(id))) continue;
    cancelUploads(id);
    for (const each of written()) if ([each.workspaceId, each.scopeId].includes(id)) each.drop();
  }
}

/** An edit holds a copy of its message's text. */
async function dropLostEdits({ api }: Chat, mayBeLost: (edit: Edit) => boolean): Promise<void> {
  for (const [messageId, edit] of edits.all) {
    const { workspaceId, scopeId } = edit;
    if (!scopeId || workspaceId !== api.workspaceId || !mayBeLost(edit)) continue;
    const message = await api.message({ scopeId, messageId }).catch(unlessMissing);
    if (!message || message.deleted) endEdit(messageId);
  }
}

async function hear(account: Account, chat: Chat, news: News): Promise<void> {
  if (news.type === "message.deleted") {
    endEdit(news.payload.message.messageId);
  } else if (news.type === "scope.upserted" && news.payload.scope.floorSeq) {
    await dropLostEdits(chat, ({ scopeId }) => scopeId === news.scopeId);
  } else if (["snapshot", "scope.removed", "membership.changed"].includes(news.type)) {
    const ids = written().map(({ scopeId }) => scopeId);
    const unknown = ids.filter((id) => !(id in chat.store.state.scopes));
    await Promise.all([dropIfErased(account, unknown), dropLostEdits(chat, () => true)]);
  }
}

/** A check that fails is made again at the next snapshot, or when the page next loads. */
export function startForgetting(account: Account): void {
  effect(() => {
    const chat = account.chat.value;
    return chat?.listen((news) => hear(account, chat, news).catch(() => {}));
  });
  // Text, so that a poll which finds the same workspaces sets nothing off.
  const joined = computed(() => account.workspaces.value.map((each) => each.workspaceId).join());
  effect(() => {
    const ids = joined.value;
    const isLeft = (id?: string) => id !== undefined && !ids.includes(id);
    untracked(() => {
      for (const [messageId, edit] of edits.all) if (isLeft(edit.workspaceId)) endEdit(messageId);
      const left = written().map(({ workspaceId }) => workspaceId);
      dropIfErased(account, left.filter(isLeft)).catch(() => {});
    });
  });
}
