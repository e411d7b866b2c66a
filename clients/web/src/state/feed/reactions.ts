import { type Signal, signal } from "@preact/signals";
import type { Message, Schemas } from "agentteam-client";
import type { Chat, News } from "../chat.js";

const ofChat = new WeakMap<Chat, OwnReactions>();

export function ownReactions(chat: Chat): OwnReactions {
  const own = ofChat.get(chat) ?? new OwnReactions(chat);
  ofChat.set(chat, own);
  return own;
}

/** Which reactions are the viewer's own. A message carries only the counts. */
class OwnReactions {
  readonly #own = new Map<string, Signal<string[]>>();
  readonly #snapshots = signal(0);
  #queue: Promise<unknown> = Promise.resolve();

  constructor(readonly chat: Chat) {
    chat.listen((news) => this.#note(news));
  }

  /** They are fetched at the first call, and a view that calls this is then drawn again. */
  on(message: Message): string[] {
    void this.#snapshots.value;
    if (!this.#own.has(message.messageId)) {
      // One at a time, to leave the browser's few connections free. A failure costs a highlight.
      this.#queue = this.#queue
        .then(async () => this.#keep(message, await this.chat.api.reactions(message)))
        .catch(() => {});
    }
    return this.#slot(message.messageId).value;
  }

  /** One that was already given stays. */
  async add(message: Message, reaction: string): Promise<void> {
    this.#keep(message, await this.chat.api.react(message, reaction));
  }

  /** The server is asked, since what is known here may not have arrived yet. */
  async toggle(message: Message, reaction: string): Promise<void> {
    const { api } = this.chat;
    const { own } = await api.reactions(message);
    if (own.includes(reaction)) this.#keep(message, await api.unreact(message, reaction));
    else await this.add(message, reaction);
  }

  #note(news: News): void {
    if (news.type === "snapshot") {
      this.#own.clear();
      this.#snapshots.value++;
    } else if (news.type === "reaction.changed") {
      const { messageId, memberId, reaction, added } = news.payload;
      const slot = this.#own.get(messageId);
      if (!slot || memberId !== this.chat.workspace.memberId) return;
      slot.value = [
        ...slot.value.filter((given) => given !== reaction),
        ...(added ? [reaction] : []),
      ];
    }
  }

  #slot(messageId: string): Signal<string[]> {
    const slot = this.#own.get(messageId) ?? signal([]);
    this.#own.set(messageId, slot);
    return slot;
  }

  #keep({ messageId, scopeId, seq }: Message, counts: Schemas["Reactions"]): void {
    this.#slot(messageId).value = counts.own;
    this.chat.store.dispatch({ type: "reactions", scopeId, seq, counts });
  }
}
