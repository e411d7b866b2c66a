/** A form saves only what was changed in it, so that it does not undo someone else's change. */

export function changes<Fields extends Record<string, string>>(before: Fields, after: Fields) {
  const changed = Object.entries(after).filter(([name, value]) => value !== before[name]);
  return Object.fromEntries(changed) as Partial<Fields>;
}

/** The first field that someone else has changed too, and to something else. */
export function clash<Fields extends Record<string, string>>(
  before: Fields,
  mine: Partial<Fields>,
  now: Fields,
): keyof Fields | undefined {
  return Object.keys(mine).find((name) => now[name] !== before[name] && now[name] !== mine[name]);
}
