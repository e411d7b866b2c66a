import { notify } from "../../state/notices.js";
import { hrefOf, navigate, type Route } from "../../state/route.js";
import { t } from "../../words/index.js";

export async function copyLink(route: Route): Promise<void> {
  // Browsers lend the clipboard only over HTTPS.
  if (navigator.clipboard) {
    await navigator.clipboard.writeText(new URL(hrefOf(route), location.href).href);
    notify(t("Copied."));
  } else {
    navigate(route);
    notify(t("The link is in the address bar."));
  }
}
