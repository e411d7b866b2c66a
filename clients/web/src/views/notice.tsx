import { notice, notify } from "../state/notices.js";
import { t } from "../words/index.js";
import { IconButton } from "./parts.js";

/** An open dialog has its own, since everything behind it is out of reach. */
export function Notice() {
  return notice.value ? (
    <div class="notice" role="alert">
      <span>{notice.value}</span>
      <IconButton icon="close" label={t("Dismiss")} onClick={() => notify("")} />
    </div>
  ) : null;
}
