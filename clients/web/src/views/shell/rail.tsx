import type { Workspace } from "agentteam-client";
import { showDialog } from "../../state/dialogs.js";
import { profileOf } from "../../state/profile.js";
import { navigate } from "../../state/route.js";
import { initials } from "../../text.js";
import { t } from "../../words/index.js";
import { useAccount, useChat } from "../context.js";
import { AccountDialog } from "../dialogs/account.js";
import { NewWorkspace } from "../dialogs/creating.js";
import { OwnAvatar } from "../dialogs/profile.js";
import { Dot, IconButton } from "../parts.js";

export function Rail() {
  const account = useAccount();
  return (
    <nav class="rail" aria-label={t("Workspaces")}>
      {account.workspaces.value.map((workspace) => (
        <WorkspaceButton key={workspace.workspaceId} workspace={workspace} />
      ))}
      <IconButton
        icon="plus"
        label={t("New workspace")}
        onClick={() => showDialog(<NewWorkspace />)}
      />
      <button
        type="button"
        class="account"
        aria-label={t("Account")}
        title={profileOf(account).name}
        onClick={() => showDialog(<AccountDialog />)}
      >
        <OwnAvatar />
      </button>
    </nav>
  );
}

function WorkspaceButton({ workspace }: { workspace: Workspace }) {
  const [account, chat] = [useAccount(), useChat()];
  const { workspaceId, name } = workspace;
  const isOpen = workspaceId === chat.workspaceId;
  const unread = isOpen ? Object.values(chat.state.scopes).filter((scope) => scope.hasUnread) : [];
  const titles = unread.map((scope) => chat.titleOf(scope)).join(", ");
  return (
    <button
      type="button"
      class="workspace"
      title={titles ? `${name}\n${t("Unread: {titles}", { titles })}` : name}
      aria-current={isOpen}
      onClick={() => isOpen || navigate({ workspaceId })}
    >
      <span aria-hidden="true">{initials(name)}</span>
      <span class="unseen">{name}</span>
      {account.hasUnread(workspace) && <Dot />}
    </button>
  );
}
