import { language, t } from "./words/index.js";

const locale =
  language === "en" ? (navigator.languages.find((tag) => /^en/.test(tag)) ?? "en") : language;
const clock = new Intl.DateTimeFormat(locale, { timeStyle: "short" });
const shortDay = new Intl.DateTimeFormat(locale, { month: "short", day: "numeric" });
const longDay = new Intl.DateTimeFormat(locale, { dateStyle: "full" });

export function isSameDay(a: string | number, b: string | number): boolean {
  return new Date(a).toDateString() === new Date(b).toDateString();
}

export function timeOf(moment: string): string {
  return clock.format(new Date(moment));
}

export function dayOf(moment: string): string {
  if (isSameDay(moment, Date.now())) return t("Today");
  const yesterday = new Date().setDate(new Date().getDate() - 1);
  return isSameDay(moment, yesterday) ? t("Yesterday") : longDay.format(new Date(moment));
}

/** The time if it was today, and otherwise the day. */
export function briefly(moment: string): string {
  return isSameDay(moment, Date.now()) ? timeOf(moment) : shortDay.format(new Date(moment));
}

export function dateAndTime(moment: string): string {
  return new Date(moment).toLocaleString(locale, { dateStyle: "medium", timeStyle: "short" });
}
