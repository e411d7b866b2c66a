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
