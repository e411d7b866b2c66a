import type { Excerpt } from "./types.js";

export interface ExcerptPart {
  text: string;
  isMatch: boolean;
}

/** An excerpt's text in pieces. Its ranges count code points, which `String.slice` does not. */
export function excerptParts({ text, ranges }: Excerpt): ExcerptPart[] {
  const points = [...text];
  const starts = [0, ...ranges.flatMap(({ start, end }) => [start, end])];
  return starts
    .map((at, n) => ({ text: points.slice(at, starts[n + 1]).join(""), isMatch: n % 2 === 1 }))
    .filter((part) => part.text);
}
