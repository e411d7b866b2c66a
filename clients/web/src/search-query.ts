/** Filters are parts of the query's text, so that they can be typed as well as picked. */

function placeOf(query: string, filter: string): number {
  return ` ${query} `.indexOf(` ${filter} `);
}

export function hasFilter(query: string, filter: string): boolean {
  return placeOf(query, filter) >= 0;
}

/** The query with `next` in place of `previous`. Either may be empty. */
export function withFilter(query: string, previous: string, next: string): string {
  const at = previous ? placeOf(query, previous) : -1;
  const rest = at < 0 ? [query] : [query.slice(0, at), query.slice(at + previous.length)];
  return [...rest, next]
    .map((part) => part.trim())
    .filter(Boolean)
    .join(" ");
}

/** By name where that is sure to mean this one alone, and otherwise by id. */
export function filterFor(key: string, name: string, id: string, isUnique: boolean): string {
  if (!isUnique || /\p{Quotation_Mark}|^me$|[*@#]/iu.test(name)) return `${key}:${id}`;
  return `${key}:"${name}"`;
}
