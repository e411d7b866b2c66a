/** Finding a search's words in a message, whatever their case and accents. */
import type { ExcerptPart } from "agentteam-client";

const SPACELESS = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}\p{sc=Hangul}]/u;
const WORD_CHARACTER = /[\p{L}\p{N}]/u;
const FILTER_OR_EXCLUSION = /(?<!\S)(?:(?:from|in|before|after|on|has|is):|-)(?:"[^"]*"|\S+)/gi;

const folded = (text: string) => text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();

export function soughtWords(search: string): string[] {
  const words = search.replace(FILTER_OR_EXCLUSION, " ").match(/[\p{L}\p{N}\p{M}]+/gu) ?? [];
  const found = words.map((word) => [...word].map(folded).join("")).filter(Boolean);
  return [...new Set(found)].sort((a, b) => b.length - a.length);
}

/** A match starts a word, except in scripts that have no spaces. */
export function matchedParts(text: string, words: string[]): ExcerptPart[] {
  let [plain, offset] = ["", 0];
  const origins: number[] = [];
  for (const character of text) {
    plain += folded(character);
    while (origins.length < plain.length) origins.push(offset);
    offset += character.length;
  }
  const parts: ExcerptPart[] = [];
  let end = 0;
  for (const { 0: word, index } of words.length
    ? plain.matchAll(RegExp(words.join("|"), "g"))
    : []) {
    const before = plain.charAt(index - 1);
    const start = origins[index] ?? 0;
    if (start < end || (WORD_CHARACTER.test(before) && !SPACELESS.test(before + word[0]))) continue;
    parts.push({ text: text.slice(end, start), isMatch: false });
    end = origins[index + word.length] ?? text.length;
    parts.push({ text: text.slice(start, end), isMatch: true });
  }
  return [...parts, { text: text.slice(end), isMatch: false }].filter((part) => part.text);
}
