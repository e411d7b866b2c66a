import assert from "node:assert/strict";
import { test } from "node:test";
import fc from "fast-check";
import { matchedParts, soughtWords } from "../src/markdown/matches.js";
import { replaceMentions } from "../src/markdown/mentions.js";
import { type Node, parse, textOf } from "../src/markdown/parse.js";
import { previewOf } from "../src/markdown/preview.js";

const ANN = `mem_${"a".repeat(20)}`;

function all(nodes: Node[]): Exclude<Node, string>[] {
  return nodes.flatMap((node) =>
    typeof node === "string" ? [] : [node, ...("children" in node ? all(node.children) : [])],
  );
}

const links = (body: string) => all(parse(body)).flatMap((n) => (n.type === "link" ? n.href : []));
const tags = (body: string) => all(parse(body)).map((n) => ("tag" in n ? n.tag : n.type));
const blocks = (body: string) =>
  all(parse(body)).flatMap((n) =>
    n.type === "code" ? [[n.language, textOf(n.children, String)]] : [],
  );

test("a link ends before the punctuation around it", () => {
  const url = "https://example.test/a";
  const frames = ["**%**", "**%**的", "*%*", "_%_", "~~%~~", "[%]", "(%)", "{%}", "【%】", "《%》"];
  for (const frame of [
    ...frames,
    "“%”",
    "见%。",
    "%, and",
    "%?!",
    "<%>",
    "[see](%)",
    "[%](%)",
    "%\u202e",
  ]) {
    assert.deepEqual(links(frame.replaceAll("%", url)), [url], frame);
  }
  for (const path of ["_(b)", "?b[]=1&c=2", "/__init__.py", "/中文", "*b", "?v=b_"]) {
    assert.deepEqual(links(`(${url}${path}).`), [url + path]);
  }
  assert.deepEqual(tags(`**${url}**`), ["p", "strong", "link"]);
});

test("only the web and mail can be linked to, and nothing is fetched", () => {
  for (const target of [
    "javascript:alert(1)",
    "data:text/html,x",
    "/api",
    "//example.test",
    "#/w",
  ]) {
    assert.deepEqual(links(`[a](${target}) <${target}>`), []);
  }
  assert.deepEqual(tags("![a](https://example.test/a.png) <img src=x>"), ["p", "link"]);
});

test("a fence hides none of its code", () => {
  for (const [body, language, code] of [
    ["```SELECT\n* FROM t\n```", undefined, "SELECT\n* FROM t"],
    ["```\nSELECT\n1\n```", undefined, "SELECT\n1"],
    ["```SQL\r\nSELECT 1\r\n```", "sql", "SELECT 1"],
    ["```go home\nnow```", undefined, "go home\nnow"],
    ["see ```a\n\n  b``` there", undefined, "a\n\n  b"],
    ["> ```js\n> a\n> ```", "js", "a"],
    ["1. ```js\n   a```", "js", "a"],
    ["````md\n```js\na\n```\n````", "md", "```js\na\n```"],
    ["```py\nstill writing", "py", "still writing"],
  ] as const) {
    assert.deepEqual(blocks(body), [[language, code]], body);
  }
  assert.deepEqual(tags("```\na\n```\n    after"), ["code", "p"]);
  assert.deepEqual(tags("```\na\n``` after"), ["code", "p"]);
});

test("emphasis closes after Chinese punctuation", () => {
  assert.deepEqual(tags("**结论：**可以"), ["p", "strong"]);
});

test("the mentions that are shown are those that count", () => {
  const marks = ["`", "``", "```", "~~~", "\n", "\n\n", " ", "    ", "> ", "- ", "\\", "**", "a"];
  const atom = fc.constantFrom(
    ...marks,
    "https://a.test/",
    "[",
    "](",
    ")",
    "\ufdd0",
    `<@${ANN}>`,
    "<@channel>",
  );
  const bodies = fc.array(atom, { maxLength: 20, size: "max" }).map((atoms) => atoms.join(""));
  const agrees = fc.property(bodies, (body) => {
    const counted: string[] = [];
    replaceMentions(body, (id) => String(counted.push(id)));
    assert.deepEqual(
      all(parse(body)).flatMap((n) => (n.type === "mention" ? n.id : [])),
      counted,
    );
  });
  fc.assert(agrees, { seed: 1, numRuns: 3000 });
});

test("what would be too deep, too large or hide a mention is shown as typed", () => {
  const stars = "*".repeat(10_000);
  const table = `${"|a".repeat(200)}\n${"|-".repeat(200)}\n${"b\n".repeat(200)}`;
  const sparse = `${"|a".repeat(40)}\n${"|-".repeat(40)}\n${"b\n".repeat(40)}`;
  for (const body of [`${stars}a${stars}`, `${">".repeat(200)} a`, table, sparse]) {
    assert.deepEqual(parse(body), [body]);
  }
  assert.deepEqual(tags('[a](https://example.test "<@channel>")'), ["mention"]);
  assert.deepEqual(tags("|a|\n|-|\n|b|<@channel>|"), ["mention"]);
});

test("a preview is one plain line", () => {
  const preview = (body: string | null) => previewOf({ body }, () => "Ann");
  assert.equal(
    preview(`# Plan\n- **ask** <@${ANN}>\n- \`<@channel>\``),
    "Plan ask @Ann <@channel>",
  );
  assert.equal(preview(null), "This message was deleted.");
});

test("a search's words are found whatever their case and accents", () => {
  const found = (search: string, text: string) =>
    matchedParts(text, soughtWords(search)).flatMap((part) => (part.isMatch ? part.text : []));
  assert.deepEqual(found("cafe from:bob -tea", "😀 Cafe\u0301, bob's tea, decafe CAFÉ"), [
    "Cafe\u0301",
    "CAFÉ",
  ]);
  assert.deepEqual(found('istanbul "发布"', "İstanbul明天发布了"), ["İstanbul", "发布"]);
  const keepsText = fc.property(fc.string(), fc.string({ unit: "binary" }), (search, text) => {
    const parts = matchedParts(text + search, soughtWords(search + text));
    assert.equal(parts.map((part) => part.text).join(""), text + search);
  });
  fc.assert(keepsText, { seed: 1 });
});
