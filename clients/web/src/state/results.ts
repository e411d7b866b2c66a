import { signal } from "@preact/signals";
import { ApiError, type Excerpt, floorOf, type Message, type Scope } from "agentteam-client";
import { t } from "../words/index.js";
import type { Chat, News } from "./chat.js";
import { indexOf } from "./feed/window.js";
import { explain } from "./notices.js";

const WANTED = 20;
/** A page may be empty and not the last. This bounds how many one click asks for. */
const PAGES_AT_A_TIME = 10;

interface Found {
  message: Message;
  /** Dropped once the text changes. */
  excerpt?: Excerpt;
  unread?: boolean;
}

export type Hit = Found & { scope: Scope };

type FetchPage = (
  cursor: string | undefined,
) => Promise<{ results: Found[]; nextCursor: string | null; notice?: string | null }>;

/** Messages from all over the workspace, as a search or the mentions give them, kept current. */
export class Results {
  readonly hits = signal<Hit[]>([]);
  /** What the server says of how complete they are. */
  readonly notice = signal("");
  readonly failure = signal("");
  readonly isBusy = signal(true);
  /** Null at the end. */
  readonly cursor = signal<string | null | undefined>();
  #turn = 0;
  /** Scopes that were taken away since the latest page was asked for. */
  readonly #removedIds = new Set<string>();

  constructor(
    readonly chat: Chat,
    readonly fetchPage: FetchPage,
  ) {}

  /** Load the first page and follow changes. Returns the function that stops it. */
  start(): () => void {
    void this.reload();
    const unlisten = this.chat.listen((news) => this.#onNews(news));
    const unsubscribe = this.chat.store.subscribe(() => this.#show(this.hits.peek()));
    return () => {
      unlisten();
      unsubscribe();
    };
  }

  /** What is shown stays until the new first page has come. */
  reload(): Promise<void> {
    return this.#load([], undefined);
  }

  more(): Promise<void> {
    const cursor = this.cursor.peek();
    return cursor ? this.#load(this.hits.peek(), cursor) : this.reload();
  }

  async #load(earlier: Hit[], from: string | undefined): Promise<void> {
    const turn = ++this.#turn;
    this.#removedIds.clear();
    const enough = earlier.length + WANTED;
    [this.isBusy.value, this.failure.value, this.cursor.value] = [true, "", from];
    try {
      for (let asked = 0; asked < PAGES_AT_A_TIME; asked++) {
        const cursor = this.cursor.peek() ?? undefined;
        const page = await this.fetchPage(cursor);
        const hits = await this.#withScopes(page.results);
        if (turn !== this.#turn) return;
        this.#show(cursor ? [...this.hits.peek(), ...hits] : hits);
        this.notice.value = page.notice ?? (cursor ? this.notice.peek() : "");
        this.cursor.value = page.nextCursor;
        if (!page.nextCursor || this.hits.peek().length >= enough) break;
      }
    } catch (error) {
      if (turn !== this.#turn) return;
      const isOff = error instanceof ApiError && error.code === "semantic_search_off";
      this.failure.value = isOff ? t("This server searches by words only.") : explain(error);
    }
    this.isBusy.value = false;
  }

  async #withScopes(found: Found[]): Promise<Hit[]> {
    const ids = [...new Set(found.map(({ message }) => message.scopeId))];
    const scopes = await Promise.all(ids.map((id) => this.#scopeOf(id)));
    return found.flatMap((each) => {
      const scope = scopes[ids.indexOf(each.message.scopeId)];
      return scope ? { ...each, scope } : [];
    });
  }

  async #scopeOf(scopeId: string): Promise<Scope | undefined> {
    try {
      return this.chat.store.state.scopes[scopeId] ?? (await this.chat.api.scope(scopeId));
    } catch (error) {
      if (!(error instanceof ApiError && error.status === 404)) throw error;
    }
  }

  #onNews(news: News): void {
    if (news.type === "snapshot" || news.type === "membership.changed") {
      this.hits.value = [];
      void this.reload();
    } else if (news.type === "scope.removed") {
      this.#removedIds.add(news.payload.scopeId);
      this.#show(this.hits.peek());
    }
  }

  /** The store may know better: from an event that overtook a page, or from opening a result. */
  #show(found: Hit[]): void {
    const [hits, shown] = [found.flatMap((hit) => this.#current(hit) ?? []), this.hits.peek()];
    if (hits.length !== shown.length || hits.some((hit, at) => hit !== shown[at])) {
      this.hits.value = hits;
    }
  }

  #current(hit: Hit): Hit | undefined {
    const { scopes, timelines } = this.chat.store.state;
    const { scopeId, seq, revision, body } = hit.message;
    const isRemoved = [scopeId, hit.scope.parentScopeId].some((id) =>
      this.#removedIds.has(id ?? ""),
    );
    if (isRemoved || seq <= floorOf(scopes[scopeId])) return undefined;
    const held = timelines[scopeId]?.messages ?? [];
    const message = held[indexOf(held, seq)];
    if (!message || message.revision <= revision) return hit;
    const excerpt = message.body === body ? hit.excerpt : undefined;
    return message.deleted ? undefined : { ...hit, message, excerpt };
  }
}
