import { ApiError, tabInstanceId } from "agentteam-client";
import { Account } from "./account.js";
import { act, h, mount, redraw } from "./dom.js";
import { Entrance, type Link, takeLink } from "./entrance.js";
import { explain, notice, report } from "./notices.js";
import { clientFor, FAREWELL_KEY, restartWith, revoke, TOKEN_KEY } from "./session.js";
import { dialogs } from "./views/dialog.js";
import { IconButton } from "./views/parts.js";
import { onShortcut, Shell } from "./views/shell.js";
import { Loading, refusal, SignIn } from "./views/welcome.js";

const entrance = new Entrance();
let account: Account | undefined;
let isLoading = true;
refusal.text = sessionStorage.getItem(FAREWELL_KEY) ?? "";

async function enter(token: string, retryForMs = 0): Promise<void> {
  const client = clientFor(token);
  try {
    const me = await client.request("get", "/api/v1/me", {}, { retryForMs });
    const workspaces = await client.workspaces();
    localStorage.setItem(TOKEN_KEY, token);
    account = new Account(client, me, workspaces);
  } catch (error) {
    const status = error instanceof ApiError ? error.status : 0;
    if (status === 401 && localStorage.getItem(TOKEN_KEY) === token) {
      localStorage.removeItem(TOKEN_KEY);
    }
    if (status !== 403) throw error;
    throw new Error("That token is not a user's. An operator's or an agent's cannot sign in here");
  }
  offerInvitation();
}

function offerInvitation(): void {
  const [joiner, { invitation }] = [account, entrance];
  if (!joiner || !invitation) return;
  entrance.invitation = undefined;
  dialogs.show({
    title: `Join ${invitation.workspaceName}?`,
    content: () => (
      <p>
        {invitation.invitedBy} has invited you. You will join as {joiner.me.name}.
      </p>
    ),
    submit: { verb: "Join", action: () => joiner.join(invitation.code) },
  });
}

/** Anyone can send a link, so it never silently changes who is signed in, or what they are in. */
async function followLink({ kind, code }: Link): Promise<void> {
  const current = account;
  if (kind === "token") {
    throw new Error("Links no longer carry tokens. Ask for a sign-in link, and revoke that token");
  }
  if (kind === "invite") {
    await entrance.openInvitation(code);
    offerInvitation();
  } else if (kind === "set-up") {
    if (current) throw new Error("Sign out, then open the set-up link again");
    entrance.setUpCode = code;
  } else {
    // Spent even if it is then declined, or the history would keep it for the next person.
    const token = await entrance.byCode(code);
    await (current ? offerSwitch(current, token) : enter(token));
  }
}

async function offerSwitch({ me, client }: Account, token: string): Promise<void> {
  const other = await clientFor(token).me();
  if (other.userId === me.userId) return restartWith(token);
  let isTaken = false;
  const action = async () => {
    isTaken = true;
    await revoke(client);
    restartWith(token);
  };
  dialogs.show({
    title: `Sign in as ${other.name}?`,
    content: () => (
      <p>
        This link is for {other.name}. Using it signs {me.name} out of this browser. Either way, it
        will not work again.
      </p>
    ),
    submit: { verb: "Switch user", isDestructive: true, action },
    closed: () => isTaken || revoke(clientFor(token)),
  });
}

async function explaining(work: () => Promise<unknown>): Promise<void> {
  try {
    await work();
  } catch (error) {
    if (account) report(error);
    else refusal.text = explain(error);
  }
}

async function start(): Promise<void> {
  const link = takeLink();
  sessionStorage.removeItem(FAREWELL_KEY);
  await explaining(async () => {
    const returned = await entrance.fromProvider();
    const token = returned?.token ?? localStorage.getItem(TOKEN_KEY);
    if (token) await enter(token, Number.POSITIVE_INFINITY);
    if (returned?.invitationCode) await account?.join(returned.invitationCode);
  });
  if (link) await explaining(() => followLink(link));
  if (!account) await explaining(() => entrance.loadMethods());
  isLoading = false;
}

function Page() {
  const hasUnread = account?.workspaces.some((workspace) => account?.hasUnread(workspace));
  const name = account?.chat?.workspace.name;
  document.title = `${hasUnread ? "● " : ""}${name ? `${name} – ` : ""}AgentTeam`;
  return [
    account && <Shell account={account} />,
    !account && isLoading && <Loading />,
    !account && !isLoading && <SignIn entrance={entrance} enter={enter} />,
    dialogs.view(),
    notice.text && (
      <div key="notice" class="notice" role="alert">
        <span>{notice.text}</span>
        <IconButton icon="close" label="Dismiss" onclick={() => notice.show("")} />
      </div>
    ),
  ];
}

tabInstanceId(); // Claimed at once, before this tab can be duplicated.
void act(start);
mount(document.getElementById("root") as Element, Page, report);
addEventListener("hashchange", () => {
  const link = takeLink();
  void act(() => (link ? explaining(() => followLink(link)) : account?.followAddress()));
});
addEventListener("storage", ({ key }) => {
  if (key !== TOKEN_KEY) return;
  sessionStorage.clear(); // Another tab has signed in or out.
  location.reload();
});
addEventListener("keydown", (event) => account?.chat && onShortcut(account.chat, event));
addEventListener("focus", redraw);
document.addEventListener("visibilitychange", redraw);
