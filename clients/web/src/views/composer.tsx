import type { Member } from "agentteam-client";
import type { Chat } from "../chat.js";
import { h, typedIn } from "../dom.js";
import { matches, mentionBeingTyped, withMentions, withNames } from "../text.js";
import { Avatar, IconButton } from "./parts.js";

const MAX_CHARACTERS = 40_000;
const MAX_SUGGESTIONS = 6;
/** Safari ends a composition before the Enter that ended it, and marks that key with this code. */
const COMPOSING_KEY_CODE = 229;
const TOUCH_ONLY = matchMedia("(hover: none) and (pointer: coarse)");
let composersMade = 0;

interface Options {
  body?: string;
  /** Where what has been typed is kept while the tab shows something else. */
  draftKey?: string;
  takesFocus: boolean;
  submit(body: string): unknown;
  cancel?(): void;
  onTyping?(): void;
  onArrowUp?(): void;
}

/** The box for writing or editing. It shows `@Name` and submits `<@memberId>`. */
export class Composer {
  readonly #id = `composer-${++composersMade}`;
  /** Members chosen from the list, by name: that settles which of two namesakes is meant. */
  readonly #picked = new Map<string, string>();
  #text: string;
  #field: HTMLTextAreaElement | undefined;
  #fittedText: string | undefined;
  #typedName: string | undefined;
  #choice = 0;
  #failure = "";

  constructor(
    readonly chat: Chat,
    readonly options: Options,
  ) {
    const body = options.body ?? sessionStorage.getItem(options.draftKey ?? "") ?? "";
    this.#text = withNames(body, (memberId) => {
      const name = chat.directory.get(memberId)?.name ?? memberId;
      this.#picked.set(name.toLowerCase(), memberId);
      return name;
    });
  }

  focus(): void {
    if (!TOUCH_ONLY.matches) this.#field?.focus();
  }

  #setText(text: string): void {
    const { draftKey } = this.options;
    this.#text = text;
    this.#failure = "";
    if (this.#field && this.#field.value !== text) this.#field.value = text;
    if (draftKey && text) sessionStorage.setItem(draftKey, withMentions(text, this.#picked));
    else if (draftKey) sessionStorage.removeItem(draftKey);
  }

  #onInput(event: Event): void {
    this.#setText(typedIn(event));
    this.#typedName = mentionBeingTyped(this.#text.slice(0, this.#field?.selectionStart));
    this.#choice = 0;
    if (this.#typedName === "") this.chat.listPeople();
    if (this.#text) this.options.onTyping?.();
  }

  #suggestions(): Member[] {
    const typed = this.#typedName;
    if (typed === undefined) return [];
    const members = this.chat.directory.present();
    return members.filter(({ name }) => matches(name, typed)).slice(0, MAX_SUGGESTIONS);
  }

  #pick({ name, memberId }: Member): void {
    const field = this.#field;
    if (!field || this.#typedName === undefined) return;
    const caret = field.selectionStart;
    field.setRangeText(`@${name} `, Math.max(0, caret - this.#typedName.length - 1), caret, "end");
    this.#picked.set(name.toLowerCase(), memberId);
    this.#typedName = undefined;
    this.#setText(field.value);
  }

  #onKey(event: KeyboardEvent): unknown {
    if (event.isComposing || event.keyCode === COMPOSING_KEY_CODE || event.altKey) return;
    const action = this.#actionFor(event);
    if (action) event.preventDefault();
    else if (/^(Arrow|Home|End)/.test(event.key)) this.#typedName = undefined;
    return action?.();
  }

  #actionFor({ key, shiftKey }: KeyboardEvent): (() => unknown) | undefined {
    const suggestions = this.#suggestions();
    const chosen = suggestions[this.#choice];
    const step = { ArrowUp: -1, ArrowDown: 1 }[key];
    if (chosen && (key === "Enter" || key === "Tab")) return () => this.#pick(chosen);
    if (chosen && (step || key === "Escape")) {
      return () => {
        if (step) this.#choice = (this.#choice + step + suggestions.length) % suggestions.length;
        else this.#typedName = undefined;
      };
    }
    // An on-screen keyboard has no Shift+Enter, so there Enter is the line break.
    if (key === "Enter" && !shiftKey && !TOUCH_ONLY.matches) return () => this.#submit();
    if (key === "ArrowUp" && !this.#text) return this.options.onArrowUp;
    return key === "Escape" ? this.options.cancel : undefined;
  }

  #submit(): unknown {
    const ids = new Map([...this.chat.directory.idsByName(), ...this.#picked]);
    const body = withMentions(this.#text.trimEnd(), ids);
    const excess = [...body].length - MAX_CHARACTERS;
    if (!body) return;
    if (excess > 0) {
      this.#failure = `This is ${excess.toLocaleString()} characters too long for one message.`;
      return;
    }
    const result = this.options.submit(body);
    this.#typedName = undefined;
    if (!this.options.cancel) this.#setText("");
    return result;
  }

  #attach(element: HTMLElement): void {
    const isFirst = !this.#field;
    this.#field = element as HTMLTextAreaElement;
    this.#fittedText = undefined;
    this.#field.setSelectionRange(this.#text.length, this.#text.length);
    const isFree = document.activeElement === document.body;
    if (this.options.takesFocus && (isFirst || isFree)) this.#field.focus();
  }

  #fit(field: HTMLElement): void {
    if (this.#text === this.#fittedText || !field.clientWidth) return;
    this.#fittedText = this.#text;
    field.style.height = "";
    if (this.#text) field.style.height = `${field.scrollHeight}px`;
  }

  view(label: string) {
    const suggestions = this.#suggestions();
    const { cancel } = this.options;
    return (
      <div class="composer">
        {suggestions.length > 0 && (
          <div id={this.#id} class="suggestions" role="listbox" aria-label="People to mention">
            {suggestions.map((member, at) => (
              <div
                id={`${this.#id}-${at}`}
                role="option"
                tabIndex={-1}
                aria-selected={at === this.#choice}
                onmousedown={(event) => {
                  event.preventDefault();
                  this.#pick(member);
                }}
              >
                <Avatar name={member.name} />
                <bdi>{member.name}</bdi>
                {member.kind !== "human" && <span class="tag">{member.kind}</span>}
                {member.status && <span class="tag">{member.status}</span>}
              </div>
            ))}
          </div>
        )}
        <div class="box">
          <textarea
            rows={1}
            dir="auto"
            aria-label={label}
            aria-controls={suggestions.length ? this.#id : undefined}
            aria-activedescendant={suggestions.length ? `${this.#id}-${this.#choice}` : undefined}
            placeholder={label}
            value={this.#text}
            created={(element) => this.#attach(element)}
            drawn={(element) => this.#fit(element)}
            oninput={(event) => this.#onInput(event)}
            onkeydown={(event) => this.#onKey(event)}
            onblur={() => {
              this.#typedName = undefined;
            }}
          />
          {cancel && <IconButton icon="close" label="Cancel" onclick={cancel} />}
          <IconButton
            class={this.#text.trim() ? "ready" : ""}
            icon="send"
            label={cancel ? "Save" : "Send"}
            onclick={() => {
              this.#field?.focus();
              return this.#submit();
            }}
          />
        </div>
        {this.#failure && (
          <p class="failure" role="alert">
            {this.#failure}
          </p>
        )}
      </div>
    );
  }
}
