/** Messages that the server has not confirmed. They outlast the tab, and leave in order.
 *
 * Any tab may send any of them. Each keeps to the order, and the server stores one message for a
 * `clientMessageId`, so no lock is needed, which a page on plain HTTP would not be given. */
import { effect, signal } from "@preact/signals";
import { ApiError, randomId, type Schemas } from "agentteam-client";
import { t } from "../words/index.js";
import type { Account } from "./account.js";
import type { Target } from "./chat.js";
import { keyOf } from "./drafts.js";
import { act, explain, notify } from "./notices.js";
import { Shelf } from "./shelf.js";

/** How long another tab's message is left to that tab. */
const TAKE_OVER_MS = 3_000;

export interface Content {
  body: string;
  /** The body with names for mentions, for when its workspace is gone. */
  text: string;
  files: Schemas["File"][];
  /** What its conversation was called. */
  place: string;
}

export interface Outgoing extends Target, Content {
  clientMessageId: string;
  queuedAt: number;
  /** Why it was refused. */
  failure?: string;
}

class Outbox {
  /** By target: whom the last message mentioned in vain. */
  readonly notInScope = signal<Record<string, string[] | undefined>>({});
  readonly #shelf = new Shelf<Outgoing>("outbox:");
  /** By target: the message that this tab is sending. */
  readonly #sending = new Map<string, { id: string; stop: AbortController }>();
  #account: Account | undefined;
  #takeOver: ReturnType<typeof setTimeout> | undefined;

  open(account: Account): void {
    this.#account = account;
    this.#shelf.open();
    this.#sendAll();
    effect(() => {
      const waiting = this.#waiting().map((entry) => entry.clientMessageId);
      for (const { id, stop } of this.#sending.values()) if (!waiting.includes(id)) stop.abort();
      clearTimeout(this.#takeOver);
      if (waiting.length) this.#takeOver = setTimeout(() => this.#sendAll(), TAKE_OVER_MS);
    });
  }

  get entries(): Outgoing[] {
    return [...this.#shelf.all.values()].sort(
      (a, b) => a.queuedAt - b.queuedAt || (a.clientMessageId < b.clientMessageId ? -1 : 1),
    );
  }

  add(target: Target, content: Content): void {
    const queuedAt = Math.max(Date.now(), (this.entries.at(-1)?.queuedAt ?? 0) + 1);
    const clientMessageId = randomId();
    this.#shelf.set(clientMessageId, { ...target, ...content, clientMessageId, queuedAt });
    this.setNotInScope(target, undefined);
    this.#sendNext(keyOf(target));
  }

  retry(entry: Outgoing): void {
    this.#shelf.update(entry.clientMessageId, (stored) => ({ ...stored, failure: undefined }));
    this.#sendNext(keyOf(entry));
  }

  discard({ clientMessageId }: Outgoing): void {
    this.#shelf.set(clientMessageId, undefined);
  }

  setNotInScope(target: Target, memberIds: string[] | undefined): void {
    this.notInScope.value = { ...this.notInScope.peek(), [keyOf(target)]: memberIds };
  }

  #waiting(): Outgoing[] {
    return this.entries.filter((entry) => !entry.failure);
  }

  #sendAll(): void {
    for (const entry of this.#waiting()) this.#sendNext(keyOf(entry));
  }

  #sendNext(key: string): void {
    const entry = this.#waiting().find((each) => keyOf(each) === key);
    if (!entry || !this.#account || this.#sending.has(key)) return;
    const [account, stop] = [this.#account, new AbortController()];
    this.#sending.set(key, { id: entry.clientMessageId, stop });
    void act(async () => {
      try {
        await this.#deliver(account, entry, stop.signal);
        this.discard(entry);
      } catch (error) {
        // It waits for its author to sign in again.
        if (error instanceof ApiError && error.status === 401) return account.refreshSoon();
        if (!stop.signal.aborted) this.#refuse(entry, explain(error));
      } finally {
        this.#sending.delete(key);
      }
      this.#sendNext(key);
    });
  }

  async #deliver({ client, chat }: Account, entry: Outgoing, signal: AbortSignal): Promise<void> {
    const { workspaceId, scopeId, rootId, body, files, clientMessageId } = entry;
    const api = client.workspace(workspaceId);
    const options = {
      clientMessageId,
      signal,
      fileIds: files.length ? files.map((file) => file.fileId) : undefined,
      retryForMs: Number.POSITIVE_INFINITY,
      onNotInScope: (memberIds: string[]) => this.setNotInScope(entry, memberIds),
    };
    const sending = rootId
      ? api.reply({ scopeId, messageId: rootId }, body, options)
      : api.send(scopeId, body, options);
    const open = chat.peek();
    if (open?.workspaceId !== workspaceId) return void (await sending);
    await open.store.keep(sending);
    open.publish(); // In the same frame as its pending row goes.
  }

  #refuse({ clientMessageId }: Outgoing, failure: string): void {
    this.#shelf.update(clientMessageId, (stored) => ({ ...stored, failure }));
    notify(t("A message was not sent. {reason}", { reason: failure }));
  }
}

export const outbox = new Outbox();
