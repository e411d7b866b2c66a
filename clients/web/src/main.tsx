import { tabInstanceId } from "agentteam-client";
import { Fragment, render } from "preact";
import { Account } from "./state/account.js";
import { openDialog } from "./state/dialogs.js";
import { Entrance, takeLink } from "./state/entrance.js";
import { notice, notify } from "./state/notices.js";
import { clientFor, TOKEN_KEY } from "./state/session.js";
import { claim } from "./state/storage.js";
import { resumeWriting } from "./state/writing.js";
import { AccountContext, ChatContext } from "./views/context.js";
import { IconButton } from "./views/parts.js";
import { Shell } from "./views/shell/shell.js";
import { language, t } from "./words/index.js";

function Page({ account }: { account: Account }) {
  const [chat, dialog] = [account.chat.value, openDialog.value];
  return (
    <AccountContext.Provider value={account}>
      <ChatContext.Provider value={chat}>
        {chat && <Shell key={chat} />}
        {dialog && <Fragment key={dialog.key}>{dialog.content}</Fragment>}
        {notice.value && (
          <div class="notice" role="alert">
            <span>{notice.value}</span>
            <IconButton icon="close" label={t("Dismiss")} onClick={() => notify("")} />
          </div>
        )}
      </ChatContext.Provider>
    </AccountContext.Provider>
  );
}

tabInstanceId(); // Claimed at once, before this tab can be duplicated.
document.documentElement.lang = language;
const link = takeLink();
if (link) localStorage.setItem(TOKEN_KEY, await new Entrance().byCode(link.code));
const client = clientFor(localStorage.getItem(TOKEN_KEY) ?? undefined);
const me = await client.me();
await claim(me.userId, localStorage.getItem(TOKEN_KEY) ?? "");
const account = new Account(client, me, await client.workspaces());
resumeWriting(account);
render(<Page account={account} />, document.getElementById("root") as Element);
