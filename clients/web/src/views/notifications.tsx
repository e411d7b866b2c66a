import { install, installOffer } from "../state/installing.js";
import { act } from "../state/notices.js";
import { type Choice, choose, chosen, permission, pushFailure } from "../state/notifications.js";
import { canNotify } from "../state/worker.js";
import { t } from "../words/index.js";
import { useAccount } from "./context.js";

/** For this browser: notifications, and installing the page as an app. */
export function NotificationSettings() {
  const { client } = useAccount();
  const [choice, hindrance] = [chosen(), whatHinders()];
  const toggle = (label: string, isOn: boolean, other: Choice | undefined) => (
    <label class="row">
      <input
        type="checkbox"
        checked={isOn}
        disabled={!canNotify}
        onChange={async ({ currentTarget: box }) => {
          await act(() => choose(client, other));
          if (!chosen()) box.checked = false; // Permission was not given.
        }}
      />
      <span class="grow">{label}</span>
    </label>
  );
  return (
    <div class="notification-settings">
      {toggle(
        t("Notify me of mentions and direct messages"),
        Boolean(choice),
        choice ? undefined : { preview: true },
      )}
      {choice &&
        toggle(t("Show who wrote, and what"), choice.preview, { preview: !choice.preview })}
      {hindrance && (
        <p class="quiet small" role="status">
          {hindrance}
        </p>
      )}
      {installOffer.value && (
        <button type="button" class="button" onClick={() => act(install)}>
          {t("Install as an app")}
        </button>
      )}
    </div>
  );
}

function whatHinders(): string {
  if (!canNotify) return t("Notifications need HTTPS, and on an iPhone the installed app.");
  if (permission.value === "denied") return t("This browser blocks notifications from this site.");
  const reason = chosen() && pushFailure.value;
  return reason ? t("They will come only while a tab is open. {reason}", { reason }) : "";
}
