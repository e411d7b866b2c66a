import { showDialog } from "../../state/dialogs.js";
import { profileOf } from "../../state/profile.js";
import { signOut } from "../../state/session.js";
import { changeLanguage, type Language, language, t } from "../../words/index.js";
import { UnsentWarning } from "../composer/unsent.js";
import { useAccount } from "../context.js";
import { Action } from "../controls.js";
import { Dialog } from "../dialog.js";
import { NotificationSettings } from "../notifications.js";
import { Shortcuts } from "../shell/shortcuts.js";
import { OwnExport } from "./own-export.js";
import { roleName } from "./people.js";
import { EditProfile, OwnAvatar } from "./profile.js";
import { Password, Sessions } from "./security.js";

const LANGUAGES: Record<Language, string> = { en: "English", "zh-Hans": "简体中文" };

export function AccountDialog() {
  const account = useAccount();
  const { name, title, userId } = profileOf(account);
  const role = account.chat.value?.state.viewerRole;
  const leave = <Action onClick={() => signOut(account.client)}>{t("Sign out")}</Action>;
  return (
    <Dialog title={t("Account")} footer={leave}>
      <div class="profile">
        <OwnAvatar />
        <span class="heading">
          <b>{name}</b>
          <span>{[title, role && roleName(role)].filter(Boolean).join(" · ")}</span>
        </span>
      </div>
      <div class="row">
        <Action onClick={() => showDialog(<EditProfile />)}>{t("Edit profile")}</Action>
        <Action onClick={() => showDialog(<Password />)}>{t("Set a password")}</Action>
        <Action onClick={() => showDialog(<Sessions />)}>{t("Sessions")}</Action>
        {role && (
          <Action onClick={() => showDialog(<OwnExport />)}>{t("Download what you wrote")}</Action>
        )}
      </div>
      <dl>
        <dt>{t("User ID")}</dt>
        <dd>
          <code>{userId}</code>
        </dd>
        <dt>{t("Language")}</dt>
        <dd class="row">
          {Object.entries(LANGUAGES).map(([tag, own]) => (
            <button
              key={tag}
              type="button"
              class="choice"
              lang={tag}
              aria-pressed={tag === language}
              onClick={() => changeLanguage(tag)}
            >
              {own}
            </button>
          ))}
        </dd>
        <dt>{t("Keyboard")}</dt>
        <dd>
          <Action class="link" onClick={() => showDialog(<Shortcuts />)}>
            {t("Keyboard shortcuts")}
          </Action>
        </dd>
      </dl>
      <NotificationSettings />
      <UnsentWarning />
    </Dialog>
  );
}
