/** Mentions and code, found as the server finds them (`agentteam/mentions.py`). */

/** Stands where a member id would, for every person in the scope. */
export const CHANNEL = "channel";

const ENDS_FENCE = "(?![^\\p{White_Space}\\x1c-\\x1f<])";
const PIECE = new RegExp(
  [
    "<@(?<id>mem_[0-9a-f]{20}|channel)>",
    // An escaped backtick opens nothing.
    "\\\\(?:\\\\|`+)",
    // A fence, perhaps in a quote or a list, runs to the end unless it is closed.
    "(?<![^\\n])(?<lead>[ \\t>]*(?:[-*+] |[0-9]{1,9}[.)] )?)(?<fence>`{3,}(?![^\\n`]*`)|~{3,}(?!~))" +
      `(?:(?<fenced>.*?)(?<![\`~])\\k<fence>[\`~]*${ENDS_FENCE}|.*)`,
    // A fence that opens within a line.
    "`{3,}(?:(?<inner>.*?)`{3,})?",
    // A span stays within its paragraph.
    "(?<span>``?)(?:(?:[^`\\n]|\\n(?![ \\t>\\r]*(?:\\n|```|~~~))|(?!\\k<span>(?!`))`+(?!`))*\\k<span>(?!`))?",
  ].join("|"),
  "gsu",
);

export type Piece = Partial<Record<"id" | "lead" | "fence" | "fenced" | "inner", string>>;

/** Replaces each mention and each stretch of code. */
export function replacePieces(
  body: string,
  textFor: (whole: string, piece: Piece, index: number) => string,
) {
  return body.replace(PIECE, (whole, ...rest) => textFor(whole, rest.at(-1), rest.at(-3)));
}

/** Replaces each mention with what `textFor` gives for its member id, or for `CHANNEL`. */
export function replaceMentions(body: string, textFor: (id: string) => string): string {
  return replacePieces(body, (whole, { id }) => (id ? textFor(id) : whole));
}

/** Replaces each stretch of text that is neither code nor a mention. */
export function replaceOutsideCode(body: string, change: (text: string) => string): string {
  let [changed, end] = ["", 0];
  for (const { 0: whole, index } of body.matchAll(PIECE)) {
    changed += change(body.slice(end, index)) + whole;
    end = index + whole.length;
  }
  return changed + change(body.slice(end));
}
