import type { Role } from "agentteam-client";
import type { Account } from "../account.js";
import type { Chat } from "../chat.js";
import { h, typedIn } from "../dom.js";
import { notice } from "../notices.js";
import { signOut } from "../session.js";
import { dialogs, Field } from "./dialog.js";
import { LOGIN, NEW_PASSWORD, OLD_PASSWORD } from "./welcome.js";

const SHORTCUTS = {
  "Enter / Shift+Enter": "Send / new line",
  "↑": "Edit your last message",
  "Alt+↑ / Alt+↓": "Previous / next conversation",
  "Ctrl+K or ⌘K": "Search",
  Esc: "Close a thread or a search",
};

export function newWorkspace(account: Account): void {
  const name = new Field("Workspace name", { required: true, maxlength: 100 });
  dialogs.show({
    title: "New workspace",
    content: () => name.view(),
    submit: { verb: "Create", action: () => account.create(name.value) },
  });
}

export function addPerson(chat: Chat): void {
  const userId = new Field("User ID", {
    required: true,
    placeholder: "usr_…",
    spellcheck: "false",
  });
  let role: Role = "member";
  const onchange = (event: Event) => {
    role = typedIn(event) as Role;
  };
  const action = async () => {
    const member = await chat.api.addMember({ userId: userId.value.trim().toLowerCase(), role });
    chat.directory.add([member]);
    notice.show(`${member.name} is now in ${chat.workspace.name}.`);
  };
  const invite = async () => {
    const { url } = await chat.api.invite({ role });
    const link = new Field("Invitation link", { readonly: true }, url);
    const note = <p class="quiet">For seven days, whoever has this link can join as {role}.</p>;
    dialogs.show({ title: "Invite people", content: () => [note, link.view()] });
  };
  dialogs.show({
    title: "Add a person",
    content: () => [
      <p class="quiet">
        Give the user ID that they see under Account, or{" "}
        <button type="button" class="link" onclick={() => dialogs.attempt(invite)}>
          make an invitation link
        </button>
      </p>,
      userId.view(),
      <label class="field">
        <span>Role</span>
        <select onchange={onchange}>
          <option value="member">Member</option>
          <option value="admin">Admin</option>
          <option value="guest">Guest</option>
        </select>
      </label>,
    ],
    submit: { verb: "Add", action },
  });
}

async function setPassword({ client, me }: Account): Promise<void> {
  const state = await client.auth.passwordState(me.userId);
  const login = new Field("Login", LOGIN, state.login ?? "");
  const current = state.hasPassword ? new Field("Current password", OLD_PASSWORD) : undefined;
  const password = new Field("New password", NEW_PASSWORD);
  const action = async () => {
    const body = { login: login.value, password: password.value, currentPassword: current?.value };
    await client.auth.setPassword(me.userId, body);
    notice.show("Your password is set.");
  };
  dialogs.show({
    title: "Set a password",
    content: () => [login.view(), current?.view(), password.view()],
    submit: { verb: "Save", action },
  });
}

export function showAccount(account: Account): void {
  const { me, chat, client } = account;
  const onclick = () => dialogs.attempt(() => setPassword(account));
  dialogs.show({
    title: me.name,
    content: () => (
      <dl>
        <dt>User ID</dt>
        <dd>
          <code>{me.userId}</code>
        </dd>
        <dt>Role here</dt>
        <dd>{chat?.state.viewerRole}</dd>
        <dt>Password</dt>
        <dd>
          <button type="button" class="link" onclick={onclick}>
            Set a password
          </button>
        </dd>
        {Object.entries(SHORTCUTS).map(([keys, effect]) => [
          <dt>
            <kbd>{keys}</kbd>
          </dt>,
          <dd>{effect}</dd>,
        ])}
      </dl>
    ),
    submit: { verb: "Sign out", action: () => signOut(client) },
  });
}
