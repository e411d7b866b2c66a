/** A box shows `@Name` where a body has `<@id>`. Names are not unique, so places are tracked. */
import { replacePieces } from "./markdown/mentions.js";
import { folded } from "./text.js";

export interface Named {
  id: string;
  name: string;
}

/** A stretch of text whose meaning is settled: a mention of `id`, or with null plain text. */
export interface Span {
  start: number;
  end: number;
  id: string | null;
}

export interface Writing {
  text: string;
  /** In order, and apart. */
  spans: Span[];
}

const SPACELESS = "\\p{sc=Han}\\p{sc=Hiragana}\\p{sc=Katakana}\\p{sc=Thai}";
const LETTER = `(?![${SPACELESS}])[\\p{L}\\p{M}\\p{N}_]`;
const STARTS_WITH_LETTER = new RegExp(`^${LETTER}`, "u");
const ENDS_WITH_LETTER = new RegExp(`${LETTER}$`, "u");
/** As in `https://a.test/?q=@dev`, where a mention would break the link. */
const IN_ADDRESS = "://[!-~]{0,2000}[=?&#:+-]@";
const AT = `(?<!${LETTER}|[/<])[@＠](?<!${IN_ADDRESS})`;
const AT_SIGN = new RegExp(AT, "gu");
const BEING_TYPED = new RegExp(`${AT}((?!\\s)[^@＠\\n\\0]{0,40})$`, "u");

/** Equal for names that differ only in case. `İ` lowers to an `i` and a separate dot. */
export function nameKey(name: string): string {
  const lowered = name.normalize("NFKC").toLowerCase();
  return lowered.replaceAll("i\u0307", "i").replaceAll("ς", "σ").trim();
}

/** The same length, with NUL in place of code. */
function withoutCode(text: string): string {
  return replacePieces(text, (whole) => "\0".repeat(whole.length));
}

function inOrder(spans: Span[]): Span[] {
  return spans.sort((a, b) => a.start - b.start);
}

/** Full names that were typed rather than picked, each with all who bear it. */
function typedNames({ text, spans }: Writing, people: Named[]) {
  let open = withoutCode(text);
  for (const { start, end } of spans) {
    open = open.slice(0, start) + "\0".repeat(end - start) + open.slice(end);
  }
  const bearers = new Map<string, Named[]>();
  let longest = 0;
  for (const person of people) {
    const key = nameKey(person.name);
    bearers.set(key, [...(bearers.get(key) ?? []), person]);
    longest = Math.max(longest, person.name.normalize("NFD").length);
  }
  const found: { start: number; end: number; bearers: Named[] }[] = [];
  for (const { index: start } of text.matchAll(AT_SIGN)) {
    if (open[start] === "\0") continue;
    if (start < (found.at(-1)?.end ?? 0) || /\s/.test(open.charAt(start + 1))) continue;
    for (let end = Math.min(open.length, start + 1 + longest); end > start + 1; end--) {
      if (/\s/.test(open.charAt(end - 1))) continue;
      if (STARTS_WITH_LETTER.test(open.slice(end, end + 2))) continue;
      const named = bearers.get(nameKey(open.slice(start + 1, end)));
      if (!named) continue;
      found.push({ start, end, bearers: named });
      break;
    }
  }
  return found;
}

/** For editing. `bodyOf` gives the same body back, whoever shares a name. */
export function writingOf(body: string, nameOf: (id: string) => string, people: Named[]): Writing {
  const spans: Span[] = [];
  let shift = 0;
  const text = replacePieces(body, (whole, { id }, index) => {
    if (!id) return whole;
    const [shown, start] = [`@${nameOf(id)}`, index + shift];
    spans.push({ start, end: start + shown.length, id });
    shift += shown.length - whole.length;
    return shown;
  });
  const plain = typedNames({ text, spans }, people).map(({ start, end }) => ({ start, end }));
  return { text, spans: inOrder([...spans, ...plain.map((span) => ({ ...span, id: null }))]) };
}

/** A name that was typed in full is a mention too, if only one of `people` has it. */
export function bodyOf(writing: Writing, people: Named[]): string {
  const { text } = writing;
  const open = withoutCode(text);
  const typed = typedNames(writing, people).map(({ start, end, bearers: [only, other] }) => ({
    start,
    end,
    id: only && !other ? only.id : null,
  }));
  let [body, copied] = ["", 0];
  for (const { start, end, id } of inOrder([...writing.spans, ...typed])) {
    if (!id || open[start] === "\0") continue;
    body += `${text.slice(copied, start)}<@${id}>`;
    copied = end;
  }
  return body + text.slice(copied);
}

/** The first name that was typed in full and that several have, so that it mentions nobody. */
export function ambiguousName(writing: Writing, people: Named[]): string | undefined {
  return typedNames(writing, people).find(({ bearers }) => bearers.length > 1)?.bearers[0]?.name;
}

function replaced({ text, spans }: Writing, from: number, to: number, added: string): Writing {
  const shift = added.length - (to - from);
  const moved = spans.flatMap((span) => {
    if (span.end === from && STARTS_WITH_LETTER.test(added)) return []; // A longer name now.
    if (span.end <= from) return span;
    return span.start >= to ? { ...span, start: span.start + shift, end: span.end + shift } : [];
  });
  return { text: text.slice(0, from) + added + text.slice(to), spans: moved };
}

/** After typing. The caret ends the change, which tells apart two stretches that read the same. */
export function changed(writing: Writing, text: string, caret: number): Writing {
  const old = writing.text;
  let [head, tail] = [0, 0];
  const longestTail = Math.min(old.length, text.length - caret);
  while (tail < longestTail && old.at(-1 - tail) === text.at(-1 - tail)) tail++;
  const longestHead = Math.min(old.length, text.length) - tail;
  while (head < longestHead && old[head] === text[head]) head++;
  return replaced(writing, head, old.length - tail, text.slice(head, text.length - tail));
}

/** What has been typed between an `@` and the caret, unless that is settled or is code. */
export function nameBeingTyped({ text, spans }: Writing, caret: number): string | undefined {
  const isNear = BEING_TYPED.test(text.slice(Math.max(0, caret - 50), caret));
  const typed = isNear ? BEING_TYPED.exec(withoutCode(text).slice(0, caret))?.[1] : undefined;
  const start = caret - (typed?.length ?? 0) - 1;
  return spans.some((span) => span.start <= start && start < span.end) ? undefined : typed;
}

/** Puts a mention and a space in place of what is between `start` and `end`. */
export function picked(writing: Writing, start: number, end: number, { id, name }: Named): Writing {
  const { text, spans } = replaced(writing, start, end, `@${name} `);
  return { text, spans: inOrder([...spans, { start, end: start + 1 + name.length, id }]) };
}

/** Those with a word that starts with `typed`: exact names first, then by where that word is. */
export function suggested<Person extends Named>(people: Person[], typed: string): Person[] {
  const [key, start] = [nameKey(typed), folded(typed)];
  const rankOf = ({ name }: Named) => {
    if (nameKey(name) === key) return 0;
    const whole = folded(name);
    for (let at = whole.indexOf(start); at >= 0; at = whole.indexOf(start, at + 1)) {
      const isInWord = ENDS_WITH_LETTER.test(whole.slice(0, at)) && STARTS_WITH_LETTER.test(start);
      if (!isInWord) return at ? 2 : 1;
    }
    return undefined;
  };
  const ranks = people.map(rankOf);
  return [0, 1, 2].flatMap((rank) => people.filter((_, at) => ranks[at] === rank));
}
