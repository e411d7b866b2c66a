import type { Message } from "agentteam-client";
import { t } from "../words/index.js";
import { CHANNEL } from "./mentions.js";
import { type Node, parse, textOf } from "./parse.js";

const PARSED_LENGTH = 600;
/** The sidebar asks for every conversation's at each change. */
const parsed = new WeakMap<object, Node[]>();

/** The start of a message as one line of plain text. */
export function previewOf(
  message: Pick<Message, "body" | "files" | "state">,
  nameOf: (memberId: string) => string,
): string {
  const { body, files = [], state } = message;
  if (body === null) return t("This message was deleted.");
  const nodes = parsed.get(message) ?? parse(body.trimStart().slice(0, PARSED_LENGTH));
  parsed.set(message, nodes);
  const text = textOf(nodes, (id) => (id === CHANNEL ? id : nameOf(id)));
  const instead = state === "streaming" ? t("Writing…") : files.map(({ name }) => name).join(", ");
  return text.replace(/\s+/g, " ").trim() || instead;
}
