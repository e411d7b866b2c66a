import { createContext } from "preact";
import { useContext } from "preact/hooks";
import { matchedParts } from "../../markdown/matches.js";

/** The words to mark in the text below, from `soughtWords`. */
export const SoughtWords = createContext<string[]>([]);

export function Marked({ text }: { text: string }) {
  const words = useContext(SoughtWords);
  if (!words.length) return text;
  return matchedParts(text, words).map((part) =>
    part.isMatch ? <mark>{part.text}</mark> : part.text,
  );
}
