import { randomId } from "agentteam-client";
import { act } from "./dom.js";
import { explain, notice } from "./notices.js";

/** A conversation, or the thread under one of its messages. */
export interface Target {
  workspaceId: string;
  scopeId: string;
  rootId?: string;
}

export interface Outgoing extends Target {
  clientMessageId: string;
  body: string;
  failure?: string;
}

export function keyOf({ scopeId, rootId }: Target): string {
  return `${scopeId}/${rootId ?? ""}`;
}

/** Messages not yet confirmed. They leave in order, and outlast a reload of the tab. */
export class Outbox {
  #entries: Outgoing[];
  readonly #queues = new Map<string, Promise<void>>();

  constructor(
    readonly storageKey: string,
    readonly deliver: (entry: Outgoing) => Promise<void>,
  ) {
    this.#entries = JSON.parse(sessionStorage.getItem(storageKey) ?? "[]");
    for (const entry of this.#entries) if (!entry.failure) this.retry(entry);
  }

  for(target: Target): Outgoing[] {
    return this.#entries.filter((entry) => keyOf(entry) === keyOf(target));
  }

  add(target: Target, body: string): void {
    const entry = { ...target, body, clientMessageId: randomId() };
    this.#save([...this.#entries, entry]);
    this.retry(entry);
  }

  retry(entry: Outgoing): void {
    entry.failure = undefined;
    const earlier = this.#queues.get(keyOf(entry)) ?? Promise.resolve();
    this.#queues.set(
      keyOf(entry),
      earlier.then(() => act(() => this.#send(entry))),
    );
  }

  discard(entry: Outgoing): void {
    this.#save(this.#entries.filter((other) => other !== entry));
  }

  async #send(entry: Outgoing): Promise<void> {
    try {
      await this.deliver(entry);
      this.discard(entry);
    } catch (error) {
      entry.failure = explain(error);
      notice.show(`A message was not sent. ${entry.failure}`);
      this.#save(this.#entries);
    }
  }

  #save(entries: Outgoing[]): void {
    sessionStorage.setItem(this.storageKey, JSON.stringify(entries));
    this.#entries = entries;
  }
}
