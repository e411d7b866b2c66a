import { matches } from "./text.js";

/** Those whose name holds what was typed: the whole name first, then its start, then a word's. */
export function ranked<Item extends { name: string }>(items: Item[], typed: string): Item[] {
  const rank = ({ name }: Item) =>
    [
      matches(typed, name),
      matches(`\n${name}`, `\n${typed}`),
      matches(` ${name.replace(/[-_]/g, " ")}`, ` ${typed}`),
      true,
    ].indexOf(true);
  return items.filter(({ name }) => matches(name, typed)).sort((a, b) => rank(a) - rank(b));
}
