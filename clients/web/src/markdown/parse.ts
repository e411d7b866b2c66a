/** A message's body as a tree. HTML, entities and indented lines in it are plain text. */
import markdownIt, { type StateInline, type Token } from "markdown-it";
import cjkFriendly from "markdown-it-cjk-friendly";
import { languageIn } from "./languages.js";
import { endOfLink } from "./links.js";
import { replaceMentions, replacePieces } from "./mentions.js";

export type Node =
  | string
  | { type: "mention"; id: string }
  | { type: "code"; language?: string; caption?: string; children: Node[] }
  | { type: "link"; href: string; children: Node[] }
  | { type: "element"; tag: string; start?: number; align?: string; children: Node[] };

/** Mentions are found first, as the server finds them, and pass the parser between two of these. */
const MARK = "\ufdd0";
const COLON = 0x3a;
const DEEPEST = 30;
const MOST_TOKENS = 20_000;

const parser = markdownIt().use(cjkFriendly);
parser.disable(["code", "entity", "image", "lheading", "reference"]);
parser.inline.ruler.at("linkify", bareLink);
parser.validateLink = (url) => /^(https?:\/\/|mailto:)/i.test(url) && !url.includes(MARK);
parser.normalizeLink = (url) => url;
parser.normalizeLinkText = (text) => text;

function bareLink(state: StateInline, isLookahead: boolean): boolean {
  const { src, pos } = state;
  if (isLookahead || state.linkLevel || src.charCodeAt(pos) !== COLON) return false;
  const scheme = /\bhttps?$/i.exec(state.pending.slice(-6))?.[0];
  if (!scheme || !src.startsWith("://", pos)) return false;
  const isEmphasised = src[pos - scheme.length - 1] === "_";
  const end = Math.min(state.posMax, endOfLink(src, pos + 3, isEmphasised ? "_" : ""));
  if (end === pos + 3) return false;
  const href = scheme + src.slice(pos, end);
  state.pending = state.pending.slice(0, -scheme.length);
  state.push("link_open", "a", 1).attrSet("href", href);
  state.push("text", "", 0).content = href;
  state.push("link_close", "a", -1);
  state.pos = end;
  return true;
}

/** People open and close fences within a line. CommonMark needs each on a line of its own. */
function prepared(body: string): string {
  return replacePieces(body, (whole, { id, lead = "", fence, fenced, inner }) => {
    if (id) return MARK + id + MARK;
    if (inner?.includes("\n")) return `\n\`\`\`${inner.replace(/\n?$/, "\n")}\`\`\`\n`;
    if (fenced === undefined) return whole;
    const code = fenced.replace(/\n[ \t>]*$/, "");
    const indent = lead.replace(/[^>\t]/g, " ");
    return `${lead}${fence}${code}\n${indent}${fence}\n${indent}`;
  });
}

function withMentions(text: string): Node[] {
  const parts = text
    .split(MARK)
    .map((part, at): Node => (at % 2 ? { type: "mention", id: part } : part));
  return parts.filter(Boolean);
}

function codeBlock(token: Token): Node {
  const info = token.info.trim();
  const language = info.includes(MARK) ? undefined : languageIn(info);
  const code = (language || !info ? token.content : `${info}\n${token.content}`).replace(/\n$/, "");
  return { type: "code", language, caption: language && info, children: withMentions(code) };
}

function opened(token: Token, children: Node[]): Node {
  const attribute = (name: string) => token.attrGet(name)?.toString();
  if (token.tag === "a") return { type: "link", href: attribute("href") ?? "", children };
  const start = token.tag === "ol" ? Number(attribute("start") ?? 1) : undefined;
  const align = attribute("style")?.replace("text-align:", "");
  return { type: "element", tag: token.tag, start, align, children };
}

function leaves(token: Token): Node[] {
  switch (token.type) {
    case "inline":
      return tree(token.children ?? []);
    case "fence":
      return [codeBlock(token)];
    case "code_inline":
      return [opened(token, withMentions(token.content))];
    case "hr":
      return [opened(token, [])];
    case "softbreak":
    case "hardbreak":
      return ["\n"];
    default:
      return withMentions(token.content);
  }
}

function tree(tokens: Token[]): Node[] {
  const roots: Node[] = [];
  const open = [roots];
  for (const token of tokens) {
    const siblings = open.at(-1) ?? roots;
    if (token.nesting < 0) open.pop();
    else if (token.nesting === 0) for (const leaf of leaves(token)) siblings.push(leaf);
    else {
      const children: Node[] = [];
      siblings.push(opened(token, children));
      open.push(children);
    }
  }
  return roots;
}

/** Whether the tokens are light enough to draw, and show every mention that counts. */
function isFit(tokens: Token[], source: string): boolean {
  const all = tokens.flatMap((token) => token.children ?? token);
  const marksIn = (text: string) => text.split(MARK).length - 1;
  let [depth, marks] = [0, 0];
  for (const token of all) {
    depth += token.nesting;
    marks += marksIn(token.content + token.info);
    if (depth > DEEPEST) return false;
  }
  return all.length <= MOST_TOKENS && marks === marksIn(source);
}

/** The parser fills short rows with empty cells, so a body could make a million. */
function mayHaveVastTable(source: string): boolean {
  const lines = source.split(/\r\n?|\n/);
  const rules = lines.filter((line) => /^[\s>|:-]+$/.test(line));
  const columns = rules.reduce((most, rule) => Math.max(most, rule.split("|").length - 1), 0);
  return columns * lines.length > 2 * source.length;
}

/** What is not fit to draw as Markdown is shown as it was typed. */
export function parse(body: string): Node[] {
  const clean = body.replaceAll(MARK, "\ufffd");
  const source = prepared(clean);
  const tokens = mayHaveVastTable(source) ? undefined : parser.parse(source, {});
  if (tokens && isFit(tokens, source)) return tree(tokens);
  return withMentions(replaceMentions(clean, (id) => MARK + id + MARK));
}

/** The words of some nodes, with a space after each block. */
export function textOf(nodes: Node[], nameOf: (id: string) => string): string {
  const texts = nodes.map((node) => {
    if (typeof node === "string") return node;
    if (node.type === "mention") return `@${nameOf(node.id)}`;
    const isBlock = node.type === "code" || ("tag" in node && /^(p|h\d|t[hd])$/.test(node.tag));
    return textOf(node.children, nameOf) + (isBlock ? " " : "");
  });
  return texts.join("");
}
