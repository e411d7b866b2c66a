/** What a notification says, whether it comes by a push or by the page's stream. */

/** A push's content (docs/push.md). */
export interface Told {
  reason: "mention" | "dm";
  workspaceId: string;
  scopeId: string;
  parentScopeId: string | null;
  messageId: string;
  seq: number;
  preview: { authorName: string; channelName: string | null; text: string } | null;
}

/** One for each scope: a newer one takes its place, so a push and two tabs do not make three. */
export async function show(
  registration: ServiceWorkerRegistration,
  { reason, preview, ...data }: Told,
): Promise<void> {
  const tag = data.scopeId;
  const [shown] = await registration.getNotifications({ tag });
  // The page puts its words in the worker's address, so that they are in its language.
  const words = new URL(registration.active?.scriptURL ?? location.href).searchParams;
  const place = preview?.channelName ? ` · #${preview.channelName}` : "";
  const title = preview ? preview.authorName + place : (words.get(reason) ?? "AgentTeam");
  const renotify = shown?.data.messageId !== data.messageId;
  const options = { tag, data, renotify, body: preview?.text, icon: "icon-192.png" };
  await registration.showNotification(title, options);
}
