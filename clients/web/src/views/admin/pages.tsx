import { useLayoutEffect, useRef } from "preact/hooks";
import { hrefOf } from "../../state/route.js";
import { t } from "../../words/index.js";
import { useChat } from "../context.js";
import { Empty, IconButton } from "../parts.js";
import { Agents } from "./agents.js";
import { AuditLog } from "./audit.js";
import { Invitations } from "./invitations.js";
import { Members } from "./members.js";
import { Webhooks } from "./webhooks.js";
import { WorkspaceSettings } from "./workspace.js";

const PAGES = [
  { view: "admin", title: "Members", Page: Members },
  { view: "admin-invitations", title: "Invitations", Page: Invitations },
  { view: "admin-agents", title: "Agents", Page: Agents },
  { view: "admin-webhooks", title: "Webhooks", Page: Webhooks },
  { view: "admin-audit", title: "Audit log", Page: AuditLog },
  { view: "admin-workspace", title: "Workspace", Page: WorkspaceSettings },
] as const;

export function Pages({ view }: { view: string }) {
  const chat = useChat();
  const shown = PAGES.find((page) => page.view === view) ?? PAGES[0];
  const content = useRef<HTMLElement>(null);
  useLayoutEffect(() => {
    if (!document.querySelector("dialog[open]")) content.current?.focus();
  }, []);
  return (
    <section class="pane admin" aria-label={t("Administration")}>
      <header>
        <IconButton
          icon="back"
          class="narrow-only"
          label={t("Back")}
          onClick={() => chat.closeMain()}
        />
        <div class="heading">
          <h2>{t("Administration")}</h2>
        </div>
      </header>
      {chat.isAdmin && (
        <nav class="tabs" aria-label={t("Administration")}>
          {PAGES.map((page) => (
            <a
              key={page.view}
              href={hrefOf({ workspaceId: chat.workspaceId, view: page.view })}
              aria-current={page === shown && "page"}
            >
              {t(page.title)}
            </a>
          ))}
        </nav>
      )}
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, and may hold no button */}
      <section class="admin-page" ref={content} aria-label={t(shown.title)} tabIndex={0}>
        {chat.isAdmin ? (
          <shown.Page />
        ) : (
          chat.state.memberId && (
            <Empty title={t("This is for the workspace's owners and admins.")} />
          )
        )}
      </section>
    </section>
  );
}
