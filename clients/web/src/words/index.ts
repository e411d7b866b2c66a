/** The page's words. The English text is the key, so one without a translation does not compile. */
import { admin } from "./zh-admin.js";
import { composer } from "./zh-composer.js";
import { dialogs } from "./zh-dialogs.js";
import { feed } from "./zh-feed.js";
import { keeping } from "./zh-keeping.js";
import { shell } from "./zh-shell.js";

const chinese = { ...admin, ...composer, ...dialogs, ...feed, ...keeping, ...shell };
export type Words = keyof typeof chinese;
export type Language = "en" | "zh-Hans";
const LANGUAGE_KEY = "agentteam:language";

function preferredLanguage(): Language {
  const chosen = globalThis.localStorage?.getItem(LANGUAGE_KEY);
  const tags = chosen ? [chosen] : (globalThis.navigator?.languages ?? []);
  return /^zh/i.test(tags.find((tag) => /^(en|zh)\b/i.test(tag)) ?? "") ? "zh-Hans" : "en";
}

export const language = preferredLanguage();

export function changeLanguage(tag: string): void {
  localStorage.setItem(LANGUAGE_KEY, tag);
  location.reload();
}

/** `{name}` in the words is replaced by `values.name`. */
export function t(words: Words, values: Record<string, string | number> = {}): string {
  const text = language === "en" ? words : chinese[words];
  return text.replace(/\{(\w+)\}/g, (_, name: string) => values[name]?.toLocaleString() ?? "");
}

/** Both forms may use `{count}`. */
export function counted(count: number, one: Words, many: Words): string {
  return t(count === 1 ? one : many, { count });
}
