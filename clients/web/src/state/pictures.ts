import { type Signal, signal } from "@preact/signals";

const RETRY_MS = 60_000;
const addresses = new Map<string, Signal<string | undefined>>();

/** A picture needs the token, so it is fetched and shown from memory. Nothing until it has come. */
export function pictureAddress(
  pictureId: string | null | undefined,
  fetchPicture: () => Promise<Blob>,
): string | undefined {
  if (!pictureId) return undefined;
  const known = addresses.get(pictureId);
  if (known) return known.value;
  const address = signal<string | undefined>();
  addresses.set(pictureId, address);
  fetchPicture().then(
    (picture) => {
      address.value = URL.createObjectURL(picture);
    },
    () => setTimeout(() => addresses.delete(pictureId), RETRY_MS), // The initials stand in.
  );
  return address.value;
}
