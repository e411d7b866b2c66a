import { tabInstanceId } from "agentteam-client";
import { render } from "preact";
import { leaveKeysToIme } from "./composing.js";
import { watchSession } from "./state/session.js";
import { Visit } from "./state/visit.js";
import { ask, Page } from "./views/shell/page.js";
import { language } from "./words/index.js";

tabInstanceId(); // Claimed at once, before this tab can be duplicated.
document.documentElement.lang = language;
leaveKeysToIme();
watchSession();
const visit = new Visit(ask);
void visit.start();
render(<Page visit={visit} />, document.getElementById("root") as Element);
