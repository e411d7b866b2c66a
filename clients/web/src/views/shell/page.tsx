import { useSignalEffect } from "@preact/signals";
import { Fragment } from "preact";
import { useLayoutEffect } from "preact/hooks";
import { openDialog, showDialog } from "../../state/dialogs.js";
import type { Question, Visit } from "../../state/visit.js";
import { AccountContext, ChatContext } from "../context.js";
import { Dialog } from "../dialog.js";
import { Notice } from "../notice.js";
import { Shell } from "./shell.js";
import { FirstWorkspace, Loading, SignIn } from "./welcome.js";

export function Page({ visit }: { visit: Visit }) {
  const account = visit.account.value;
  useSignalEffect(() => {
    const account = visit.account.value;
    const hasUnread = account?.workspaces.value.some((workspace) => account.hasUnread(workspace));
    const name = account?.workspace?.name;
    document.title = `${hasUnread ? "● " : ""}${name ? `${name} – ` : ""}AgentTeam`;
  });
  return (
    <AccountContext.Provider value={account}>
      <ChatContext.Provider value={account?.chat.value}>
        <Screen visit={visit} />
        <OpenDialog />
        <Notice />
      </ChatContext.Provider>
    </AccountContext.Provider>
  );
}

function Screen({ visit }: { visit: Visit }) {
  const account = visit.account.value;
  if (!account) return visit.isLoading.value ? <Loading /> : <SignIn visit={visit} />;
  if (account.chat.value) return <Shell key={account.chat.value} />;
  return account.workspaces.value.length ? <Loading /> : <FirstWorkspace />;
}

function OpenDialog() {
  const dialog = openDialog.value;
  return dialog ? <Fragment key={dialog.key}>{dialog.content}</Fragment> : null;
}

export function ask(question: Question): void {
  showDialog(<Asking {...question} />);
}

function Asking({ title, text, verb, isDestructive, accept, done }: Question) {
  useLayoutEffect(() => () => void done?.(), []);
  return (
    <Dialog title={title} submit={{ verb, isDestructive, action: accept }}>
      <p>{text}</p>
    </Dialog>
  );
}
