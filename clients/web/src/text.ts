/** Names, as people look for them and as avatars show them. */

export function folded(text: string): string {
  return text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();
}

export function matches(name: string, typed: string): boolean {
  return folded(name).includes(folded(typed));
}

/** Case, width, gaps, hidden characters and a leading `#` do not count, as on the server. */
export function isSameName(typed: string, name: string): boolean {
  const key = (text: string) =>
    text
      .normalize("NFKC")
      .toUpperCase()
      .replace(/[\p{Default_Ignorable_Code_Point}\p{Cf}]/gu, "")
      .replace(/\s+/g, " ")
      .replace(/^[# ]+| $/g, "");
  return key(typed) === key(name);
}

const graphemes = new Intl.Segmenter();

export function initials(name: string): string {
  const words = name.trim().split(/\s+/).slice(0, 2);
  return words.map((word) => graphemes.segment(word).containing(0)?.segment ?? "").join("");
}
