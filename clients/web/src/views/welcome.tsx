import { type Account, restartWith } from "../account.js";
import { h } from "../dom.js";
import { Field } from "./dialog.js";

const token = new Field("Token", { type: "password", required: true, spellcheck: "false" });
const workspaceName = new Field("Workspace name", { required: true, maxlength: 100 });
let isBusy = false;

function submitting(work: () => Promise<void>) {
  return async (event: Event) => {
    event.preventDefault();
    if (isBusy) return;
    isBusy = true;
    await work().finally(() => {
      isBusy = false;
    });
  };
}

function focusField(form: HTMLElement): void {
  form.querySelector("input")?.focus();
}

export function Loading() {
  return (
    <main class="welcome">
      <p class="quiet" role="status">
        Connecting…
      </p>
    </main>
  );
}

export function SignIn({
  refusal,
  signIn,
}: {
  refusal: string;
  signIn(token: string): Promise<void>;
}) {
  const pasted = () => token.value.trim().replace(/^bearer\s+|^.*#token=|^["']|["']$/gi, "");
  return (
    <main class="welcome">
      <form class="card" created={focusField} onsubmit={submitting(() => signIn(pasted()))}>
        <img src="icon.svg" alt="" width="44" height="44" />
        <h1>Sign in to AgentTeam</h1>
        <p class="quiet">Paste the token that the server's operator gave you.</p>
        {token.view()}
        {refusal && !isBusy && (
          <p class="failure" role="alert">
            {refusal}
          </p>
        )}
        <button type="submit" class="button primary" aria-busy={isBusy}>
          Sign in
        </button>
        <p class="quiet small">
          Running the server yourself? <code>agentteam demo</code> prints a link that signs you in.
        </p>
      </form>
    </main>
  );
}

export function FirstWorkspace({ account }: { account: Account }) {
  const create = submitting(() => account.create(workspaceName.value));
  return (
    <main class="welcome">
      <form class="card" created={focusField} onsubmit={create}>
        <img src="icon.svg" alt="" width="44" height="44" />
        <h1>Welcome, {account.me.name}</h1>
        <p class="quiet">You are not in a workspace yet. Start one for your team.</p>
        {workspaceName.view()}
        <button type="submit" class="button primary" aria-busy={isBusy}>
          Create workspace
        </button>
        <p class="quiet small">
          To join one that exists, give its admin your user ID: <code>{account.me.userId}</code>
        </p>
        <button type="button" class="link" onclick={() => restartWith(null)}>
          Sign out
        </button>
      </form>
    </main>
  );
}
