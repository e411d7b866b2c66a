/** The service worker. It shows pushes and opens them, holds no token, and caches nothing. */
import { show, type Told } from "./notification.js";

declare const self: ServiceWorkerGlobalScope;

async function open({ workspaceId, scopeId, seq }: Told): Promise<void> {
  const { scope } = self.registration;
  const hash = `#/${workspaceId}/${scopeId}?at=${seq}`;
  const windows = await self.clients.matchAll({ type: "window", includeUncontrolled: true });
  const page = windows.find(({ url }) => url.split(/[?#]/)[0] === scope);
  if (!page) return void (await self.clients.openWindow(scope + hash));
  page.postMessage({ hash });
  await page.focus();
}

self.addEventListener("install", () => self.skipWaiting());

self.addEventListener("push", (event) => {
  if (event.data) event.waitUntil(show(self.registration, event.data.json()));
});

self.addEventListener("notificationclick", (event) => {
  event.notification.close();
  event.waitUntil(open(event.notification.data));
});
