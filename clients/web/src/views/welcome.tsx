import type { Account } from "../account.js";
import { type Child, h } from "../dom.js";
import type { Entrance } from "../entrance.js";
import { explain } from "../notices.js";
import { signOut } from "../session.js";
import { Field } from "./dialog.js";

const SECRET = { type: "password", required: true, spellcheck: "false" };
export const LOGIN = { required: true, autocomplete: "username", autocapitalize: "none" };
export const OLD_PASSWORD = { ...SECRET, autocomplete: "current-password" };
export const NEW_PASSWORD = { ...SECRET, autocomplete: "new-password", minlength: 8 };

const name = new Field("Your name", { required: true, maxlength: 100, autocomplete: "name" });
const login = new Field("Login", { ...LOGIN, placeholder: "An e-mail address or a user name" });
const password = new Field("Password", OLD_PASSWORD);
const newPassword = new Field("New password", NEW_PASSWORD);
const code = new Field("Sign-in code or token", SECRET);
const workspaceName = new Field("Workspace name", { required: true, maxlength: 100 });

/** What the person has chosen in place of the first form that they were shown. */
let choice: "password" | "code" | undefined;
let isBusy = false;
export const refusal = { text: "" };

function attempt(work: () => Promise<void>) {
  return async (event: Event) => {
    event.preventDefault();
    if (isBusy) return;
    isBusy = true;
    refusal.text = "";
    try {
      await work();
      password.value = newPassword.value = code.value = "";
    } catch (error) {
      refusal.text = explain(error);
    } finally {
      isBusy = false;
    }
  };
}

interface CardProps {
  title: string;
  text?: string;
  fields: Field[];
  verb: string;
  submit(): Promise<void>;
  footer?: Child;
}

function Card({ title, text, fields, verb, submit, footer }: CardProps) {
  return (
    <main class="welcome">
      <form
        key={fields.map((field) => field.label).join()}
        class="card"
        created={(form) => form.querySelector("input")?.focus()}
        onsubmit={attempt(submit)}
      >
        <img src="icon.svg" alt="" width="44" height="44" />
        <h1>{title}</h1>
        {text && <p class="quiet">{text}</p>}
        {fields.map((field) => field.view())}
        {refusal.text && (
          <p class="failure" role="alert">
            {refusal.text}
          </p>
        )}
        <button type="submit" class="button primary" aria-busy={isBusy}>
          {verb}
        </button>
        {footer}
      </form>
    </main>
  );
}

function other(text: string, onclick: (event: Event) => unknown) {
  return (
    <button type="button" class="link" onclick={onclick}>
      {text}
    </button>
  );
}

function choose(text: string, chosen: typeof choice) {
  return other(text, () => {
    choice = chosen;
    refusal.text = "";
  });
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

export function SignIn(props: { entrance: Entrance; enter(token: string): Promise<void> }) {
  const { entrance, enter } = props;
  const { invitation, methods } = entrance;
  const account = () => ({ name: name.value, login: login.value, password: newPassword.value });
  const title = invitation ? `Join ${invitation.workspaceName}` : "Sign in to AgentTeam";
  const text = invitation && `${invitation.invitedBy} has invited you.`;
  const leave = () => entrance.leaveForProvider();
  const sso = methods.sso && other("Use single sign-on", attempt(leave));

  if (entrance.setUpCode) {
    return Card({
      title: "Set up AgentTeam",
      text: "Make the first account, and a workspace for your team.",
      fields: [name, login, newPassword, workspaceName],
      verb: "Set up",
      submit: async () =>
        enter(await entrance.setUp({ ...account(), workspaceName: workspaceName.value })),
    });
  }
  if (choice === "code" || !(methods.password || methods.sso)) {
    const submit = async () => {
      const pasted = code.value.trim().replace(/^bearer\s+|^["']|["']$/gi, "");
      await enter(/atl_/i.test(pasted) ? await entrance.byCode(pasted) : pasted);
    };
    const footer = choice && choose("Back", undefined);
    const help = "The server's operator can give you a code. Signing out revokes a token.";
    return Card({ title, text: help, fields: [code], verb: "Sign in", submit, footer });
  }
  const byCode = choose("Use a code", "code");
  if (!methods.password) {
    const verb = "Use single sign-on";
    return Card({ title, text, fields: [], verb, submit: leave, footer: byCode });
  }
  if (invitation && !choice) {
    return Card({
      title,
      text,
      fields: [name, login, newPassword],
      verb: "Join",
      submit: async () => enter(await entrance.byInvitation(account())),
      footer: [sso, choose("I have an account", "password")],
    });
  }
  return Card({
    title,
    text,
    fields: [login, password],
    verb: "Sign in",
    submit: async () => enter(await entrance.byPassword(login.value, password.value)),
    footer: [sso, byCode, invitation && choose("Make an account", undefined)],
  });
}

export function FirstWorkspace({ account }: { account: Account }) {
  return Card({
    title: `Welcome, ${account.me.name}`,
    text: "You are not in a workspace yet. Open an invitation, or start one for your team.",
    fields: [workspaceName],
    verb: "Create workspace",
    submit: () => account.create(workspaceName.value),
    footer: [
      <p class="quiet small">
        Your user ID: <code>{account.me.userId}</code>
      </p>,
      other("Sign out", () => signOut(account.client)),
    ],
  });
}
