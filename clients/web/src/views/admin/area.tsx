import { t } from "../../words/index.js";
import { Progress, useLoaded } from "../controls.js";

/** Few people open it, so its code is fetched when one does. `page` is the route's `view`. */
export function AdminArea({ page }: { page: string }) {
  const code = useLoaded(() => import("./pages.js"));
  if (code.value) return <code.value.Pages view={page} />;
  // A browser remembers a failed import, and an upgrade renames the file.
  const reload = async () => location.reload();
  return (
    <section class="empty" aria-label={t("Administration")}>
      <Progress of={{ ...code, reload }} />
    </section>
  );
}
