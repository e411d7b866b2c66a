import { filterFor, hasFilter, withFilter } from "../../search-query.js";
import { t } from "../../words/index.js";
import { useChat } from "../context.js";
import { classes } from "../parts.js";

export const MODES = [
  { value: "text", words: "By words" },
  { value: "hybrid", words: "By words and meaning" },
  { value: "semantic", words: "By meaning" },
] as const;
const PERIODS = [
  [1, "Today"],
  [7, "Past week"],
  [30, "Past month"],
  [365, "Past year"],
] as const;

interface Option {
  value: string;
  label: string;
}

function named(key: string, things: { name: string; id: string }[]): Option[] {
  const counts = new Map<string, number>();
  for (const { name } of things) counts.set(name, (counts.get(name) ?? 0) + 1);
  return things.map(({ name, id }) => ({
    label: name,
    value: filterFor(key, name, id, counts.get(name) === 1),
  }));
}

function daysAgo(days: number): string {
  const now = new Date();
  const day = Date.UTC(now.getFullYear(), now.getMonth(), now.getDate() - days);
  return new Date(day).toISOString().slice(0, 10);
}

export function SearchFilters({ query, mode }: { query: string; mode: string }) {
  const chat = useChat();
  const show = (search: string, by: string) =>
    chat.openList({ search: search || undefined, mode: by === "text" ? undefined : by });
  const filter = (label: string, any: string, options: Option[]) => {
    const chosen = options.find(({ value }) => hasFilter(query, value))?.value ?? "";
    const all = [{ value: "", label: any }, ...options];
    return (
      <Choice
        label={label}
        options={all}
        chosen={chosen}
        choose={(next) => show(withFilter(query, chosen, next), mode)}
      />
    );
  };
  const people = chat.directory.present().map(({ name, memberId }) => ({ name, id: memberId }));
  const scopes = Object.values(chat.state.scopes);
  const channels = scopes
    .filter(({ type }) => type === "channel")
    .map(({ name, scopeId }) => ({ name: name ?? "", id: scopeId }));
  const dms = scopes
    .filter(({ type }) => type === "dm")
    .map((scope) => ({ label: chat.titleOf(scope), value: `in:${scope.scopeId}` }));
  return (
    <div class="filters">
      {filter(t("From"), t("From anyone"), named("from", people))}
      {filter(t("In"), t("Anywhere"), [...named("in", channels), ...dms])}
      {filter(
        t("When"),
        t("Any time"),
        PERIODS.map(([days, words]) => ({ value: `after:${daysAgo(days)}`, label: t(words) })),
      )}
      {filter(t("Has"), t("Any content"), [
        { value: "has:file", label: t("Has a file") },
        { value: "has:link", label: t("Has a link") },
        { value: "@me", label: t("Mentions me") },
      ])}
      <Choice
        label={t("How to search")}
        options={MODES.map(({ value, words }) => ({ value, label: t(words) }))}
        chosen={mode}
        choose={(by) => show(query, by)}
      />
    </div>
  );
}

function Choice(props: {
  label: string;
  options: Option[];
  chosen: string;
  choose(value: string): void;
}) {
  const { label, options, chosen, choose } = props;
  return (
    <select
      aria-label={label}
      class={classes(chosen !== options[0]?.value && "set")}
      value={chosen}
      onChange={(event) => choose(event.currentTarget.value)}
    >
      {options.map((option) => (
        <option key={option.value} value={option.value}>
          {option.label}
        </option>
      ))}
    </select>
  );
}
