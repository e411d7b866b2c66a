/** Reading a message's body: mentions, links and code. Everything else is plain text. */

export interface Piece {
  kind: "text" | "mention" | "link" | "code" | "block";
  /** For a mention, the member's id. */
  text: string;
}

const CODE = "```(?<block>[^]+?)```|`(?<code>[^`\\n]+)`";
const MENTION = "<@(?<mention>mem_[0-9a-f]{20})>";
// Stops at the punctuation of scripts that put no space after it, and at direction overrides.
const LINK = '(?<link>\\b[Hh]ttps?://[^\\s<>"`，。、！？；（）「」\\p{Cf}]+)';
const PIECE = new RegExp(`${CODE}|${MENTION}|${LINK}`, "gu");
const SPACELESS = "\\p{sc=Han}\\p{sc=Hiragana}\\p{sc=Katakana}\\p{sc=Thai}";
const WORD_CHARACTER = `(?![${SPACELESS}])[\\p{L}\\p{N}_]`;
const NOT_AFTER_WORD = `(?<!${WORD_CHARACTER})`;
const TYPED_MENTION = new RegExp(`${NOT_AFTER_WORD}[@＠]([^@＠\\n]{0,40})$`, "u");

export function pieces(body: string): Piece[] {
  const found: Piece[] = [];
  let end = 0;
  for (const match of body.matchAll(PIECE)) {
    const { block, code, mention, link } = match.groups ?? {};
    found.push({ kind: "text", text: body.slice(end, match.index) });
    end = match.index + match[0].length;
    if (block) {
      found.push({ kind: "block", text: block.replace(/^[\w+-]*\r?\n|\r?\n$/g, "") });
      if (body[end] === "\n") end++;
    } else if (code) {
      found.push({ kind: "code", text: code });
    } else if (mention) {
      found.push({ kind: "mention", text: mention });
    } else if (link) {
      const text = withoutClosingPunctuation(link);
      found.push({ kind: "link", text });
      end = match.index + text.length;
    }
  }
  found.push({ kind: "text", text: body.slice(end) });
  return found.filter((piece) => piece.text);
}

function withoutClosingPunctuation(link: string): string {
  const closers = link.includes("(") ? ".,;:!?'" : ".,;:!?')";
  let end = link.length;
  while (closers.includes(link[end - 1] ?? "/")) end--;
  return link.slice(0, end);
}

/** `<@id>` as `@Name`, for editing and for previews. */
export function withNames(body: string, nameOf: (memberId: string) => string): string {
  return body.replace(new RegExp(`${CODE}|${MENTION}`, "g"), (whole, _block, _code, id) =>
    id ? `@${nameOf(id)}` : whole,
  );
}

/** `@Name` as `<@id>`, outside code and links. `ids` is keyed by names in lower case. */
export function withMentions(text: string, ids: ReadonlyMap<string, string>): string {
  const lowered = text.toLowerCase();
  const names = [...ids.keys()].filter((name) => lowered.includes(name));
  if (!names.length) return text;
  const choices = names
    .sort((a, b) => b.length - a.length)
    .map((name) => name.replace(/[\\^$.*+?()[\]{}|/]/g, "\\$&"));
  const named = `${NOT_AFTER_WORD}[@＠](${choices.join("|")})(?!${WORD_CHARACTER})`;
  const pattern = new RegExp(`${named}|${CODE}|${MENTION}|${LINK}`, "giu");
  return text.replace(pattern, (whole, name?: string) => {
    const id = name && ids.get(name.toLowerCase());
    return id ? `<@${id}>` : whole;
  });
}

/** The part of a name that has been typed after an `@`, if the text ends in one. */
export function mentionBeingTyped(text: string): string | undefined {
  const typed = TYPED_MENTION.exec(text.slice(-50))?.[1];
  return typed?.startsWith(" ") ? undefined : typed;
}

function folded(text: string): string {
  return text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();
}

export function matches(name: string, typed: string): boolean {
  return folded(name).includes(folded(typed));
}

const graphemes = new Intl.Segmenter();

export function initials(name: string): string {
  const words = name.trim().split(/\s+/).slice(0, 2);
  return words.map((word) => graphemes.segment(word).containing(0)?.segment ?? "").join("");
}
