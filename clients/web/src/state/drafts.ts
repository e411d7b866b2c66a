/** What is being written: a draft for each conversation and thread, and edits in progress. */
import { computed, signal } from "@preact/signals";
import type { Message, Schemas } from "agentteam-client";
import type { Writing } from "../mentioning.js";
import type { Target } from "./chat.js";
import { Shelf } from "./shelf.js";

export interface Draft extends Writing {
  /** Uploaded, and not yet sent. */
  files: Schemas["File"][];
  workspaceId?: string;
}

/** Once it has text, it says where its message is. */
export interface Edit extends Partial<Pick<Target, "workspaceId" | "scopeId">> {
  /** Null until something is typed. */
  writing: Writing | null;
}

const BLANK: Draft = { text: "", spans: [], files: [] };

export const drafts = new Shelf<Draft>("draft:");
/** By message id. */
export const edits = new Shelf<Edit>("edit:");
/** The edit that was asked for last, whose box has yet to take the focus. */
export const editToFocus = signal("");
/** Text, so that the rows that read it are not drawn again at every key. */
const editedIds = computed(() => [...edits.all.keys()].join(" "));

export function keyOf({ scopeId, rootId }: Target): string {
  return `${scopeId}/${rootId ?? ""}`;
}

export function draftFor(target: Target): Draft {
  return drafts.all.get(keyOf(target)) ?? BLANK;
}

export function changeDraft(target: Target, change: Partial<Draft>): void {
  const draft = { ...draftFor(target), ...change, workspaceId: target.workspaceId };
  drafts.set(keyOf(target), draft.text || draft.files.length ? draft : undefined);
}

export function clearDraft(target: Target): void {
  changeDraft(target, BLANK);
}

export function isBeingEdited(messageId: string): boolean {
  return editedIds.value.includes(messageId);
}

export function startEdit({ messageId }: Message): void {
  if (!edits.all.has(messageId)) edits.set(messageId, { writing: null });
  editToFocus.value = messageId;
}

export function changeEdit(workspaceId: string, message: Message, writing: Writing): void {
  edits.set(message.messageId, { workspaceId, scopeId: message.scopeId, writing });
}

export function endEdit(messageId: string): void {
  if (edits.all.has(messageId)) edits.set(messageId, undefined);
}
