import { type Child, classes, h, typedIn } from "../dom.js";
import { explain } from "../notices.js";
import { IconButton } from "./parts.js";

export interface Dialog {
  title: string;
  content(): Child;
  /** The dialog closes once `action` succeeds, and shows why if it fails. */
  submit?: { verb: string; isDestructive?: boolean; action(): unknown };
  closed?(): unknown;
}

class Dialogs {
  #current: Dialog | undefined;
  #element: HTMLDialogElement | undefined;
  #shown = 0;
  #failure = "";
  #isBusy = false;

  show(dialog: Dialog): void {
    this.close();
    this.#current = dialog;
    this.#shown++;
    this.#failure = "";
  }

  close(): void {
    this.#element?.close(); // This is what returns the focus to where it was.
    this.#current?.closed?.();
    this.#current = this.#element = undefined;
  }

  /** For work started inside a dialog, which would hide a notice behind it. */
  async attempt(work: () => unknown): Promise<boolean> {
    if (this.#isBusy) return false;
    this.#isBusy = true;
    this.#failure = "";
    try {
      await work();
      return true;
    } catch (error) {
      this.#failure = explain(error);
      return false;
    } finally {
      this.#isBusy = false;
    }
  }

  view(): Child {
    const dialog = this.#current;
    if (!dialog) return null;
    const { title, submit } = dialog;
    const onsubmit = async (event: Event) => {
      event.preventDefault();
      if (submit && (await this.attempt(submit.action)) && this.#current === dialog) this.close();
    };
    return (
      <dialog
        key={this.#shown}
        aria-label={title}
        created={(element) => {
          this.#element = element as HTMLDialogElement;
          this.#element.showModal();
          element.querySelector<HTMLElement>(".fields :is(input, button), .primary")?.focus();
        }}
        oncancel={() => this.close()}
        onmousedown={(event) => event.target === this.#element && this.close()}
      >
        <form onsubmit={onsubmit}>
          <header>
            <h2>{title}</h2>
            <IconButton icon="close" label="Close" onclick={() => this.close()} />
          </header>
          <div class="fields">{dialog.content()}</div>
          {this.#failure && (
            <p class="failure" role="alert">
              {this.#failure}
            </p>
          )}
          {submit && (
            <footer>
              <button type="button" class="button" onclick={() => this.close()}>
                Cancel
              </button>
              <button
                type="submit"
                class={classes("button primary", submit.isDestructive && "destructive")}
                aria-busy={this.#isBusy}
              >
                {submit.verb}
              </button>
            </footer>
          )}
        </form>
      </dialog>
    );
  }
}

export const dialogs = new Dialogs();

export function confirm(question: {
  title: string;
  text: string;
  verb: string;
  action(): unknown;
}) {
  const { title, text, verb, action } = question;
  dialogs.show({
    title,
    content: () => <p>{text}</p>,
    submit: { verb, action, isDestructive: true },
  });
}

/** A labelled line of text that keeps what is typed into it. */
export class Field {
  constructor(
    readonly label: string,
    readonly attributes: Record<string, unknown> = {},
    public value = "",
  ) {}

  view() {
    const oninput = (event: Event) => {
      this.value = typedIn(event);
    };
    return (
      <label class="field">
        <span>{this.label}</span>
        <input autocomplete="off" {...this.attributes} value={this.value} oninput={oninput} />
      </label>
    );
  }
}
