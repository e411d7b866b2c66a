import { useEffect, useLayoutEffect, useMemo, useRef } from "preact/hooks";
import { Results } from "../../state/results.js";
import { route } from "../../state/route.js";
import { t } from "../../words/index.js";
import { useChat } from "../context.js";
import { Empty, Icon } from "../parts.js";
import { ListPane } from "./list-pane.js";
import { ResultList } from "./results.js";
import { MODES, SearchFilters } from "./search-filters.js";

/** With `query`, it shows that one. `onRepeat` is for asking the same again. */
export function SearchBox(props: { label: string; query?: string; onRepeat?(): void }) {
  const { label, query = "", onRepeat } = props;
  const chat = useChat();
  const input = useRef<HTMLInputElement>(null);
  useLayoutEffect(() => {
    if (input.current) input.current.value = query;
  }, [query]);
  const onSubmit = (event: Event) => {
    event.preventDefault();
    const search = input.current?.value.trim();
    if (search === query) onRepeat?.();
    else if (search) chat.openList({ search, mode: route.peek().mode });
  };
  return (
    <form class="search" onSubmit={onSubmit}>
      <Icon name="search" />
      <input
        ref={input}
        type="search"
        autocomplete="off"
        maxlength={500}
        aria-label={label}
        placeholder={label}
      />
    </form>
  );
}

export function Search({ query, mode: asked }: { query: string; mode?: string }) {
  const chat = useChat();
  const mode = MODES.find(({ value }) => value === asked)?.value ?? "text";
  const results = useMemo(() => {
    const { timeZone } = Intl.DateTimeFormat().resolvedOptions();
    return new Results(chat, (cursor) => chat.api.search({ q: query, mode, timeZone, cursor }));
  }, [query, mode]);
  useEffect(() => results.start(), [results]);
  return (
    <ListPane title={t("Search")} label={t("Search results")} closeLabel={t("Close search")}>
      <SearchBox label={t("Search for")} query={query} onRepeat={() => results.reload()} />
      <SearchFilters query={query} mode={mode} />
      <ResultList
        results={results}
        more={mode === "text" ? t("Search further back") : t("Show more results")}
      >
        <Empty title={t("No messages found")} text={t("Try fewer or other words.")} />
      </ResultList>
    </ListPane>
  );
}
