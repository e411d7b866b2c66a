import { ApiError, type Excerpt, excerptParts, type Message, type Scope } from "agentteam-client";
import type { Chat } from "../chat.js";
import { act, h } from "../dom.js";
import { explain } from "../notices.js";
import { withNames } from "../text.js";
import { briefly } from "../time.js";
import { Byline } from "./message.js";
import { Body, Empty, IconButton } from "./parts.js";

const WANTED = 20;
/** A page may be empty and not the last. This bounds how many one click asks for. */
const PAGES_AT_A_TIME = 10;

interface Hit {
  message: Message;
  scope: Scope;
  /** Dropped once the text changes. */
  excerpt?: Excerpt | undefined;
}

function Marked(chat: Chat, excerpt: Excerpt) {
  const parts = excerptParts(excerpt).map(({ text, isMatch }) => {
    const named = withNames(text, (id) => chat.directory.nameOf(id));
    return isMatch ? <mark>{named}</mark> : named;
  });
  return (
    <div class="body" dir="auto">
      {parts}
    </div>
  );
}

export class Search {
  #hits: Hit[] = [];
  #cursor: string | null | undefined;
  #isBusy = false;
  #failure = "";

  constructor(
    readonly chat: Chat,
    readonly query: string,
  ) {
    void act(() => this.#more());
  }

  forget(scopeId: string): void {
    this.#hits = this.#hits.filter(
      ({ scope }) => ![scope.scopeId, scope.parentScopeId].includes(scopeId),
    );
  }

  revise(message: Message): void {
    for (const hit of this.#hits) {
      if (hit.message.messageId !== message.messageId) continue;
      if (hit.message.body !== message.body || message.deleted) delete hit.excerpt;
      hit.message = message;
    }
  }

  async #more(): Promise<void> {
    const { timeZone } = Intl.DateTimeFormat().resolvedOptions();
    const enough = this.#hits.length + WANTED;
    this.#isBusy = true;
    this.#failure = "";
    try {
      for (let asked = 0; asked < PAGES_AT_A_TIME; asked++) {
        const page = await this.chat.api.search({ q: this.query, timeZone, cursor: this.#cursor });
        const hits: Hit[] = [];
        for (const { message, excerpt } of page.results) {
          const scope = await this.#scopeOf(message.scopeId, hits);
          if (scope) hits.push({ message, scope, excerpt });
        }
        this.#hits.push(...hits);
        this.#cursor = page.nextCursor;
        if (!this.#cursor || this.#hits.length >= enough) break;
      }
    } catch (error) {
      this.#failure = explain(error);
    }
    this.#isBusy = false;
  }

  async #scopeOf(scopeId: string, hits: Hit[]): Promise<Scope | undefined> {
    const earlier = [...this.#hits, ...hits].find((hit) => hit.scope.scopeId === scopeId);
    try {
      return (
        this.chat.state.scopes[scopeId] ?? earlier?.scope ?? (await this.chat.api.scope(scopeId))
      );
    } catch (error) {
      if (!(error instanceof ApiError && error.status === 404)) throw error;
    }
  }

  view() {
    const { chat } = this;
    const hits = this.#hits.filter(({ message, excerpt }) => message.body || excerpt);
    const isOver = this.#cursor === null;
    return (
      <section key="search" class="pane" aria-label="Search results">
        <header>
          <div class="heading">
            <h2>Search</h2>
            <span>{this.query}</span>
          </div>
          <IconButton icon="close" label="Close search" onclick={() => chat.closeSide()} />
        </header>
        <div class="results" aria-busy={this.#isBusy}>
          {hits.map(({ message, scope, excerpt }) => (
            <article key={message.messageId} class="result">
              <button type="button" class="link" onclick={() => chat.openScope(scope, message.seq)}>
                {scope.type === "channel" && "#"}
                {chat.titleOf(scope)}
              </button>
              <div class="message">
                {Byline(chat, message.authorMemberId, <time>{briefly(message.createdAt)}</time>)}
                <div class="content">
                  {excerpt ? Marked(chat, excerpt) : <Body chat={chat} body={message.body ?? ""} />}
                </div>
              </div>
            </article>
          ))}
          {isOver && !hits.length && (
            <Empty title="No messages found" text="Try fewer or other words." />
          )}
          {this.#failure && (
            <p class="failure" role="alert">
              {this.#failure}
            </p>
          )}
          {this.#isBusy && <p class="quiet">Searching…</p>}
          {!this.#isBusy && !isOver && (
            <button type="button" class="button" onclick={() => this.#more()}>
              {this.#failure ? "Try again" : "Search further back"}
            </button>
          )}
        </div>
      </section>
    );
  }
}
