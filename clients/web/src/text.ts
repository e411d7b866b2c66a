/** Names, as people look for them and as avatars show them. */

export function folded(text: string): string {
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
