import { signal } from "@preact/signals";
import type { ComponentChild } from "preact";

let shown = 0;

/** The one dialog on screen. Its `key` changes with each, so that none inherits another's state. */
export const openDialog = signal<{ key: number; content: ComponentChild } | undefined>();

export function showDialog(content: ComponentChild): void {
  openDialog.value = { key: ++shown, content };
}

export function closeDialog(): void {
  openDialog.value = undefined;
}

/** Goes where `work` leads, and closes the dialog that began it. Until then that dialog keeps the
 * keys from the conversation under it. Whoever has closed it may be writing there, and stays. */
export async function moveAfter<Result>(
  work: Promise<Result>,
  move: (result: Result) => void,
): Promise<void> {
  const shown = openDialog.peek();
  const result = await work;
  if (openDialog.peek() !== shown) return;
  closeDialog();
  move(result);
}
