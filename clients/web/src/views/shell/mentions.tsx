import { mentionsMe } from "agentteam-client";
import { useEffect, useMemo } from "preact/hooks";
import { Results } from "../../state/results.js";
import { t } from "../../words/index.js";
import { useChat } from "../context.js";
import { Empty } from "../parts.js";
import { ListPane } from "./list-pane.js";
import { ResultList } from "./results.js";

export function Mentions() {
  const chat = useChat();
  const results = useMemo(() => new Results(chat, (cursor) => chat.api.mentions({ cursor })), []);
  useEffect(() => results.start(), []);
  useEffect(
    () =>
      chat.listen((news) => {
        if (news.type !== "message.created" && news.type !== "message.updated") return;
        const { message } = news.payload;
        const isListed = results.hits
          .peek()
          .some((hit) => hit.message.messageId === message.messageId);
        if (isListed !== mentionsMe(chat.store.state, message)) void results.reload();
      }),
    [],
  );
  return (
    <ListPane title={t("Mentions")} label={t("Mentions")} closeLabel={t("Close mentions")}>
      <ResultList results={results} more={t("Show older mentions")}>
        <Empty title={t("No mentions yet")} text={t("Messages that name you are gathered here.")} />
      </ResultList>
    </ListPane>
  );
}
