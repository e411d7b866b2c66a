import type { Message } from "agentteam-client";
import { t } from "../words/index.js";
import { CHANNEL } from "./mentions.js";
import { parse, textOf } from "./parse.js";

const PARSED_LENGTH = 600;

/** The start of a message as one line of plain text. */
export function previewOf(
  { body, files = [], state }: Pick<Message, "body" | "files" | "state">,
  nameOf: (memberId: string) => string,
): string {
  if (body === null) return t("This message was deleted.");
  const nodes = parse(body.trimStart().slice(0, PARSED_LENGTH));
  const text = textOf(nodes, (id) => (id === CHANNEL ? id : nameOf(id)));
  const instead = state === "streaming" ? t("Writing…") : files.map(({ name }) => name).join(", ");
  return text.replace(/\s+/g, " ").trim() || instead;
}
