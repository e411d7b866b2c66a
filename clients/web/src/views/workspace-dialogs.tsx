import type { Role } from "agentteam-client";
import { type Account, restartWith } from "../account.js";
import type { Chat } from "../chat.js";
import { h, typedIn } from "../dom.js";
import { notice } from "../notices.js";
import { dialogs, Field } from "./dialog.js";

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
  dialogs.show({
    title: "Add a person",
    content: () => [
      <p class="quiet">They can find their user ID under Account once they have signed in.</p>,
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

export function showAccount({ me, chat }: Account): void {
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
        {Object.entries(SHORTCUTS).map(([keys, effect]) => [
          <dt>
            <kbd>{keys}</kbd>
          </dt>,
          <dd>{effect}</dd>,
        ])}
      </dl>
    ),
    submit: { verb: "Sign out", action: () => restartWith(null) },
  });
}
