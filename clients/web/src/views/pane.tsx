import {
  ApiError,
  isSilenced,
  isStreamed,
  type Message,
  membersWho,
  type Scope,
} from "agentteam-client";
import { type Chat, WIDE_SCREEN } from "../chat.js";
import { act, type Child, h } from "../dom.js";
import { explain } from "../notices.js";
import { keyOf, type Target } from "../outbox.js";
import { Composer } from "./composer.js";
import { showDetails } from "./details.js";
import { Feed } from "./feed.js";
import { counted, Empty, Icon, IconButton, ScopeMark } from "./parts.js";

let panesMade = 0;

/** A conversation, or with `rootId` the thread under one of its messages. */
export class Pane {
  readonly target: Target;
  readonly feed: Feed;
  editing: { messageId: string; composer: Composer } | undefined;
  readonly #composer: Composer;
  readonly #key = ++panesMade;
  #isLoading = false;
  #isFresh = false;
  #failure = "";

  constructor(
    readonly chat: Chat,
    readonly scopeId: string,
    readonly rootId?: string,
    seq?: number,
  ) {
    this.target = { workspaceId: chat.workspaceId, scopeId, rootId };
    this.feed = new Feed(this, seq);
    this.#composer = new Composer(chat, {
      draftKey: `agentteam:draft:${keyOf(this.target)}`,
      takesFocus: WIDE_SCREEN.matches,
      submit: (body) => {
        chat.account.outbox.add(this.target, body);
        this.feed.showNewest();
      },
      onTyping: () => this.scope && chat.store.stream.typing(this.scope.scopeId),
      onArrowUp: () => this.edit(this.feed.newestOwn()),
    });
  }

  /** The channel or DM, also when this is a thread in it. */
  get parent(): Scope | undefined {
    return this.chat.state.scopes[this.scopeId];
  }

  get root(): Message | undefined {
    const messages = this.rootId ? this.chat.state.timelines[this.scopeId]?.messages : [];
    return messages?.find((message) => message.messageId === this.rootId);
  }

  /** The scope whose messages are shown. A thread has none before its first reply. */
  get scope(): Scope | undefined {
    return this.rootId ? this.chat.state.scopes[this.root?.thread?.scopeId ?? ""] : this.parent;
  }

  get mayWrite(): boolean {
    return this.parent !== undefined && isStreamed(this.parent);
  }

  get isComplete(): boolean {
    if (this.rootId && !this.root?.thread) return this.root !== undefined;
    return this.chat.state.timelines[this.scope?.scopeId ?? ""]?.isLoaded ?? false;
  }

  focus(): void {
    this.#composer.focus();
  }

  edit(message: Message | undefined): void {
    if (!message?.body) return;
    const finish = () => {
      this.editing = undefined;
      this.focus();
    };
    const composer = new Composer(this.chat, {
      body: message.body,
      takesFocus: true,
      submit: async (body) => {
        await this.chat.store.keep(this.chat.api.edit(message, body));
        finish();
      },
      cancel: finish,
    });
    this.editing = { messageId: message.messageId, composer };
  }

  /** Runs after every drawing, since a snapshot or a removal can take away what was loaded. */
  #keepLoaded(): void {
    const { scope, chat } = this;
    if (this.#isLoading || this.#failure || !chat.state.memberId) return;
    if (this.isComplete && (this.#isFresh || !scope || isStreamed(scope))) return;
    this.#isLoading = true;
    void act(async () => {
      try {
        if (!(await this.#load())) chat.lose(this);
        this.#isFresh = true;
      } catch (error) {
        if (error instanceof ApiError && error.status === 404) chat.lose(this);
        else this.#failure = explain(error);
      } finally {
        this.#isLoading = false;
      }
    });
  }

  async #load(): Promise<boolean> {
    const { scopeId, rootId: messageId } = this;
    const { store, api } = this.chat;
    if (!messageId) {
      const isVisible = await store.open(scopeId);
      if (this.parent?.type === "thread" && this.chat.main === this)
        this.chat.openScope(this.parent);
      return isVisible;
    }
    if (!this.parent && !(await store.open(scopeId))) return false;
    const root = this.root ?? (await store.keep(api.message({ scopeId, messageId })));
    return !root.thread || store.open(root.thread.scopeId);
  }

  view() {
    const retry = () => {
      this.#failure = "";
    };
    const again = (
      <button type="button" class="button" onclick={retry}>
        Try again
      </button>
    );
    return (
      <section
        key={this.#key}
        class="pane"
        aria-label={this.rootId ? "Thread" : "Conversation"}
        drawn={() => this.#keepLoaded()}
      >
        <header>{this.rootId ? this.#threadHeader() : this.#header()}</header>
        {this.#failure ? (
          <Empty title="This did not load" text={this.#failure} more={again} />
        ) : (
          this.feed.view()
        )}
        <footer>
          {this.#footer()}
          <p class="typing" aria-live="polite">
            {this.#typists()}
          </p>
        </footer>
      </section>
    );
  }

  #header(): Child {
    const { chat, scope } = this;
    const back = (
      <IconButton class="narrow-only" icon="back" label="Back" onclick={() => chat.closeMain()} />
    );
    if (!scope) return [back];
    const { scopeId, conversationId } = scope;
    const pinned = chat.state.conversations[scopeId]?.pinned ?? false;
    const isMuted = isSilenced(chat.state, scope);
    return [
      back,
      <ScopeMark chat={chat} scope={scope} />,
      <div class="heading">
        <h2>{chat.titleOf(scope)}</h2>
        {scope.topic && <span title={scope.topic}>{scope.topic}</span>}
      </div>,
      this.mayWrite && [
        <IconButton
          icon="pin"
          label="Pin"
          pressed={pinned}
          onclick={() => chat.api.changeConversation(conversationId, { pinned: !pinned })}
        />,
        <IconButton
          icon={isMuted ? "muted" : "bell"}
          label="Mute"
          pressed={isMuted}
          onclick={() =>
            chat.api.changeScope(scopeId, { notification: isMuted ? "active" : "mute" })
          }
        />,
      ],
      <button
        type="button"
        class="icon-button"
        aria-label={`Details, ${counted(scope.memberCount, "member")}`}
        title="Members and details"
        onclick={() => showDetails(chat, scope)}
      >
        <Icon name="people" />
        {scope.memberCount}
      </button>,
    ];
  }

  #threadHeader(): Child {
    const { chat, scope, parent } = this;
    return [
      <div class="heading">
        <h2>Thread</h2>
        {parent && <span>{chat.titleOf(parent)}</span>}
      </div>,
      scope && this.mayWrite && (
        <button
          type="button"
          class="link"
          onclick={() => chat[scope.joined ? "leave" : "join"](scope.scopeId)}
        >
          {scope.joined ? "Unfollow" : "Follow"}
        </button>
      ),
      <IconButton icon="close" label="Close thread" onclick={() => chat.closeSide()} />,
    ];
  }

  #footer(): Child {
    const { chat, parent } = this;
    if (!parent) return null;
    if (this.mayWrite) {
      const prefix = parent.type === "channel" ? "#" : "";
      return this.#composer.view(
        this.rootId ? "Reply" : `Message ${prefix}${chat.titleOf(parent)}`,
      );
    }
    return (
      <div class="read-only">
        <span>
          {parent.archived ? "This channel is archived." : "You are previewing this channel."}
        </span>
        {!parent.archived && (
          <button type="button" class="button primary" onclick={() => chat.join(parent.scopeId)}>
            Join channel
          </button>
        )}
      </div>
    );
  }

  #typists(): string {
    const { state, directory } = this.chat;
    const ids = membersWho(state, "typing", this.scope?.scopeId ?? "", Date.now());
    if (ids.length > 2) return "Several people are typing…";
    const verb = ids.length === 1 ? "is" : "are";
    return ids.length ? `${ids.map(directory.nameOf).join(" and ")} ${verb} typing…` : "";
  }
}
