/** Where an address that is typed into running text ends. */

// The punctuation of scripts that put no space after it, curly quotes, and invisible characters.
const FOREIGN =
  "\\u3001-\\u3003\\u3008-\\u301f\\uff01-\\uff0f\\uff1a-\\uff20\\uff3b-\\uff3d\\uff5b-\\uff65";
const STOPS = `\\s<>"\`…—\\p{Pi}\\p{Pf}\\p{Cf}\\p{NChar}${FOREIGN}`;
const PART = new RegExp(`(?!\\*\\*|~~)[^${STOPS}]`, "uy");
const CLOSERS: Record<string, string> = { "(": ")", "[": "]", "{": "}" };
const TRAILING = ".,;:!?'*";

/** The index after the address that goes on at `start`. It keeps the brackets that it opens.
 * `alsoTrailing` has more characters that it cannot end in. */
export function endOfLink(text: string, start: number, alsoTrailing = ""): number {
  const open: string[] = [];
  let end = start;
  for (PART.lastIndex = start; ; end = PART.lastIndex) {
    const part = PART.exec(text)?.[0];
    if (!part || (")]}".includes(part) && open.pop() !== part)) break;
    if (CLOSERS[part]) open.push(CLOSERS[part]);
  }
  while (end > start && (TRAILING + alsoTrailing).includes(text.charAt(end - 1))) end--;
  return end;
}
