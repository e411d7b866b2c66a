/** The screens before a workspace is open. */
import { type Signal, useSignal } from "@preact/signals";
import type { Schemas } from "agentteam-client";
import type { ComponentChildren } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { explain } from "../../state/notices.js";
import { hasExpired, signOut } from "../../state/session.js";
import { forgetUser } from "../../state/storage.js";
import type { Visit } from "../../state/visit.js";
import { changeLanguage, language, t } from "../../words/index.js";
import { Unsent } from "../composer/unsent.js";
import { useAccount } from "../context.js";
import { Failure, Field } from "../parts.js";

const NAME = { required: true, maxlength: 100 };
const SECRET = { type: "password", required: true, spellcheck: false } as const;

interface CardProps {
  title: string;
  text?: string;
  verb: string;
  submit(): Promise<void>;
  refusal: Signal<string>;
  children?: ComponentChildren;
  footer?: ComponentChildren;
}

function Card({ title, text, verb, submit, refusal, children, footer }: CardProps) {
  const [form, isBusy] = [useRef<HTMLFormElement>(null), useSignal(false)];
  useLayoutEffect(() => form.current?.querySelector<HTMLElement>("input, button")?.focus(), []);
  const onSubmit = async (event: Event) => {
    event.preventDefault();
    if (isBusy.value) return;
    isBusy.value = true;
    await attempt(submit, refusal);
    isBusy.value = false;
  };
  return (
    <main class="welcome">
      <form ref={form} class="card" onSubmit={onSubmit}>
        <img src="icon.svg" alt="" width="44" height="44" />
        <h1>{title}</h1>
        {text && <p class="quiet">{text}</p>}
        {children}
        <Failure text={refusal.value} />
        <button type="submit" class="button primary" aria-busy={isBusy.value}>
          {verb}
        </button>
        {footer}
      </form>
      <OtherLanguage />
    </main>
  );
}

async function attempt(work: () => Promise<void>, refusal: Signal<string>): Promise<void> {
  refusal.value = "";
  try {
    await work();
  } catch (error) {
    refusal.value = explain(error);
  }
}

function Other({ text, onClick }: { text: string; onClick(): unknown }) {
  return (
    <button type="button" class="link" onClick={onClick}>
      {text}
    </button>
  );
}

function OtherLanguage() {
  const [tag, name] = language === "en" ? ["zh-Hans", "简体中文"] : ["en", "English"];
  const change = () => changeLanguage(tag);
  return (
    <button type="button" class="link small" lang={tag} onClick={change}>
      {name}
    </button>
  );
}

export function Loading() {
  return (
    <main class="welcome">
      <p class="quiet" role="status">
        {t("Connecting…")}
      </p>
    </main>
  );
}

export function SignIn({ visit }: { visit: Visit }) {
  const { entrance, refusal } = visit;
  const { methods } = entrance;
  const invitation = entrance.invitation.value;
  /** What the person has chosen in place of the first form that they were shown. */
  const choice = useSignal<"password" | "code" | undefined>(undefined);
  const [name, login, password] = [useSignal(""), useSignal(""), useSignal("")];
  const [code, workspaceName] = [useSignal(""), useSignal("")];
  const isExpired = useSignal(hasExpired());

  const choose = (text: string, chosen: typeof choice.value) => (
    <Other text={text} onClick={() => ([choice.value, refusal.value] = [chosen, ""])} />
  );
  const leave = () => entrance.leaveForProvider();
  const sso = methods.sso && (
    <Other text={t("Use single sign-on")} onClick={() => attempt(leave, refusal)} />
  );
  const forget = isExpired.value && (
    <Other
      text={t("Remove my drafts from this browser")}
      onClick={() => forgetUser().then(() => (isExpired.value = false))}
    />
  );
  const loginField = (
    <Field
      label={t("Login")}
      value={login}
      required
      autocomplete="username"
      autocapitalize="none"
      placeholder={t("An e-mail address or a user name")}
    />
  );
  const account = () => ({ name: name.value, login: login.value, password: password.value });
  const accountFields = (
    <>
      <Field label={t("Your name")} value={name} {...NAME} autocomplete="name" />
      {loginField}
      <Field
        label={t("New password")}
        value={password}
        {...SECRET}
        autocomplete="new-password"
        minlength={8}
      />
    </>
  );
  const expired = isExpired.value
    ? t("Your session has expired. Sign in to carry on where you were.")
    : undefined;
  const card = {
    refusal,
    title: invitation
      ? t("Join {name}", { name: invitation.workspaceName })
      : t("Sign in to AgentTeam"),
    text: invitation ? whoInvites(invitation) : expired,
    verb: t("Sign in"),
  };

  if (entrance.setUpCode.value) {
    const submit = async () =>
      visit.enter(await entrance.setUp({ ...account(), workspaceName: workspaceName.value }));
    const text = t("Make the first account, and a workspace for your team.");
    return (
      <Card
        key="set-up"
        {...card}
        title={t("Set up AgentTeam")}
        text={text}
        verb={t("Set up")}
        submit={submit}
      >
        {accountFields}
        <Field label={t("Workspace name")} value={workspaceName} {...NAME} />
      </Card>
    );
  }
  if (choice.value === "code" || !(methods.password || methods.sso)) {
    const submit = async () => {
      const pasted = code.value.trim().replace(/^bearer\s+|^["']|["']$/gi, "");
      await visit.enter(/atl_/i.test(pasted) ? await entrance.byCode(pasted) : { token: pasted });
    };
    const text = t("The server's operator can give you a code. Signing out revokes a token.");
    const footer = choice.value ? choose(t("Back"), undefined) : forget;
    return (
      <Card key="code" {...card} text={text} submit={submit} footer={footer}>
        <Field label={t("Sign-in code or token")} value={code} {...SECRET} />
      </Card>
    );
  }
  const byCode = choose(t("Use a code"), "code");
  if (!methods.password) {
    return (
      <Card
        key="sso"
        {...card}
        verb={t("Use single sign-on")}
        submit={leave}
        footer={[byCode, forget]}
      />
    );
  }
  if (invitation && !choice.value) {
    const submit = async () => visit.enter(await entrance.byInvitation(account()));
    const footer = [sso, choose(t("I have an account"), "password")];
    return (
      <Card key="join" {...card} verb={t("Join")} submit={submit} footer={footer}>
        {accountFields}
      </Card>
    );
  }
  const submit = async () => visit.enter(await entrance.byPassword(login.value, password.value));
  const footer = [sso, byCode, invitation && choose(t("Make an account"), undefined), forget];
  return (
    <Card key="password" {...card} submit={submit} footer={footer}>
      {loginField}
      <Field label={t("Password")} value={password} {...SECRET} autocomplete="current-password" />
    </Card>
  );
}

export function FirstWorkspace() {
  const account = useAccount();
  const name = useSignal("");
  return (
    <Card
      title={t("Welcome, {name}", { name: account.me.name })}
      text={t("You are not in a workspace yet. Open an invitation, or start one for your team.")}
      verb={t("Create workspace")}
      submit={() => account.create(name.value)}
      refusal={useSignal("")}
      footer={
        <>
          <p class="quiet small">
            {t("Your user ID:")} <code>{account.me.userId}</code>
          </p>
          <Unsent />
          <Other text={t("Sign out")} onClick={() => signOut(account.client)} />
        </>
      }
    >
      <Field label={t("Workspace name")} value={name} {...NAME} />
    </Card>
  );
}

function whoInvites({ invitedBy, memberName: name }: Schemas["InvitationPreview"]): string {
  return name
    ? t("{invitedBy} has invited you to take over the history of {name}.", { invitedBy, name })
    : t("{name} has invited you.", { name: invitedBy });
}
