import { signal } from "@preact/signals";

/** Set while the browser offers to install the page as an app. */
export const installOffer = signal<{ prompt(): Promise<unknown> } | undefined>();

addEventListener("beforeinstallprompt", (event) => {
  installOffer.value = event as Event & { prompt(): Promise<unknown> };
});

export async function install(): Promise<void> {
  await installOffer.value?.prompt();
  installOffer.value = undefined; // An offer can be used once.
}
