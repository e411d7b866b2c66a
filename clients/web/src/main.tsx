import { ApiError, tabInstanceId } from "agentteam-client";
import { Account, clientFor, FAREWELL_KEY, restartWith, TOKEN_KEY } from "./account.js";
import { act, h, mount, redraw } from "./dom.js";
import { explain, notice, report } from "./notices.js";
import { confirm, dialogs } from "./views/dialog.js";
import { IconButton } from "./views/parts.js";
import { onShortcut, Shell } from "./views/shell.js";
import { Loading, SignIn } from "./views/welcome.js";

let account: Account | undefined;
let isLoading = true;
let refusal = sessionStorage.getItem(FAREWELL_KEY) ?? "";

/** Takes the token out of the address before anything else can see or keep it. */
function takeLinkedToken(): string | null {
  const token = new URLSearchParams(location.hash.slice(1)).get("token");
  if (token !== null) history.replaceState(null, "", location.pathname);
  return token;
}

async function signIn(token: string, retryForMs?: number): Promise<void> {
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
    refusal =
      status === 403
        ? "That token is not a user's. An operator's or an agent's token cannot sign in here."
        : explain(error);
  }
}

/** Anyone can send a link, so it never silently changes who is signed in. */
async function followLink(token: string): Promise<void> {
  if (!account) return signIn(token, 0);
  const { me } = account;
  const other = await clientFor(token).me();
  if (other.userId === me.userId) return;
  confirm({
    title: `Sign in as ${other.name}?`,
    text: `This link is for ${other.name}. Using it signs ${me.name} out of this browser.`,
    verb: "Switch user",
    action: () => restartWith(token),
  });
}

async function start(): Promise<void> {
  const linked = takeLinkedToken();
  const saved = localStorage.getItem(TOKEN_KEY);
  sessionStorage.removeItem(FAREWELL_KEY);
  try {
    if (saved) await signIn(saved, Number.POSITIVE_INFINITY);
    if (linked) await followLink(linked);
  } finally {
    isLoading = false;
  }
}

function Page() {
  const hasUnread = account?.workspaces.some((workspace) => account?.hasUnread(workspace));
  const name = account?.chat?.workspace.name;
  document.title = `${hasUnread ? "● " : ""}${name ? `${name} – ` : ""}AgentTeam`;
  return [
    account && <Shell account={account} />,
    !account && isLoading && <Loading />,
    !account && !isLoading && <SignIn refusal={refusal} signIn={(token) => signIn(token, 0)} />,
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
  const linked = takeLinkedToken();
  void act(() => (linked ? followLink(linked) : account?.followAddress()));
});
addEventListener("storage", ({ key }) => {
  if (key !== TOKEN_KEY) return;
  sessionStorage.clear(); // Another tab has signed in or out.
  location.reload();
});
addEventListener("keydown", (event) => account?.chat && onShortcut(account.chat, event));
addEventListener("focus", redraw);
document.addEventListener("visibilitychange", redraw);
