/** The page's side of the service worker. */
import { t } from "../words/index.js";

/** The content policy allows this one policy, which gives one address and no markup. */
const POLICY = "service-worker";

interface TrustedTypes {
  createPolicy<Rules>(name: string, rules: Rules): Rules;
}

let registering: Promise<ServiceWorkerRegistration> | undefined;
let address: string | undefined;

/** Browsers give these only to a page on HTTPS or on their own machine. */
export const canNotify = "serviceWorker" in navigator && "Notification" in globalThis;

function trustedAddress(): string {
  const words = { mention: t("You were mentioned"), dm: t("New direct message for you") };
  const rules = { createScriptURL: (_: string) => `sw.js?${new URLSearchParams(words)}` };
  const { trustedTypes } = globalThis as { trustedTypes?: TrustedTypes };
  return (trustedTypes?.createPolicy(POLICY, rules) ?? rules).createScriptURL("");
}

async function register(): Promise<ServiceWorkerRegistration> {
  address ??= trustedAddress();
  const registration = await navigator.serviceWorker.register(address);
  await navigator.serviceWorker.ready;
  return registration;
}

export function worker(): Promise<ServiceWorkerRegistration> {
  registering ??= register().catch((error) => {
    registering = undefined;
    throw error;
  });
  return registering;
}

/** Ends the push subscription, and takes away what is shown. It needs no token: the server drops a
 * subscription that its push service no longer knows. */
export async function silenceWorker(): Promise<void> {
  const registration = canNotify ? await navigator.serviceWorker.getRegistration() : undefined;
  // Under a prefix, the site around the page may have a worker of its own.
  if (registration?.scope !== new URL(".", location.href).href) return;
  for (const notification of await registration.getNotifications()) notification.close();
  await (await registration.pushManager?.getSubscription())?.unsubscribe();
}
