import type { Message, Schemas, WorkspaceStore } from "agentteam-client";
import { redraw } from "./dom.js";

/** The server takes an emoji with and without its presentation selector for one reaction. */
const bare = (reaction: string) => reaction.replace(/\ufe0e|\ufe0f/g, "");

/** Which reactions are the viewer's own. A message carries only the counts. */
export class OwnReactions {
  readonly #own = new Map<string, Set<string>>();
  #queue: Promise<unknown> = Promise.resolve();

  constructor(readonly store: WorkspaceStore) {}

  has(message: Message, reaction: string): boolean {
    if (!this.#own.has(message.messageId)) {
      this.#own.set(message.messageId, new Set());
      // One at a time, to leave the browser's few connections free. A failure costs a highlight.
      this.#queue = this.#queue
        .then(async () => this.#keep(message, await this.store.api.reactions(message)))
        .catch(() => {});
    }
    return this.#own.get(message.messageId)?.has(reaction) ?? false;
  }

  async toggle(message: Message, reaction: string): Promise<void> {
    const { api } = this.store;
    const { own } = await api.reactions(message);
    const isOn = own.map(bare).includes(bare(reaction));
    this.#keep(
      message,
      await (isOn ? api.unreact(message, reaction) : api.react(message, reaction)),
    );
  }

  clear(): void {
    this.#own.clear();
  }

  note({ messageId, memberId, reaction, added }: Schemas["ReactionPayload"]): void {
    if (memberId !== this.store.state.memberId) return;
    this.#own.get(messageId)?.[added ? "add" : "delete"](reaction);
  }

  #keep({ messageId, scopeId, seq }: Message, counts: Schemas["Reactions"]): void {
    this.#own.set(messageId, new Set(counts.own));
    this.store.dispatch({ type: "reactions", scopeId, seq, counts });
    redraw();
  }
}
