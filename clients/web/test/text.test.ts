import assert from "node:assert/strict";
import { test } from "node:test";
import {
  initials,
  matches,
  mentionBeingTyped,
  pieces,
  withMentions,
  withNames,
} from "../src/text.js";

const [DEV, LEAD, CJK] = ["a", "b", "c"].map((digit) => `mem_${digit.repeat(20)}`) as [
  string,
  string,
  string,
];
const IDS = new Map([
  ["dev", DEV],
  ["dev lead (ops)", LEAD],
  ["测试", CJK],
]);
const kinds = (body: string) => pieces(body).map(({ kind, text }) => `${kind}:${text}`);

test("only http and https become links, without the sentence's punctuation", () => {
  assert.deepEqual(kinds("(see https://a.test/x)."), [
    "text:(see ",
    "link:https://a.test/x",
    "text:).",
  ]);
  assert.deepEqual(kinds("https://a.test/x_(y)"), ["link:https://a.test/x_(y)"]);
  assert.deepEqual(kinds("看 https://a.test，好"), [
    "text:看 ",
    "link:https://a.test",
    "text:，好",
  ]);
  for (const body of [
    "javascript:alert(1)",
    "<b>x</b>",
    "data:text/html,x",
    `<@${DEV.toUpperCase()}>`,
  ]) {
    assert.equal(
      pieces(body)
        .map(({ kind, text }) => kind === "text" && text)
        .join(""),
      body,
    );
  }
});

test("nothing is interpreted inside code", () => {
  assert.deepEqual(kinds(`\`<@${DEV}>\` <@${DEV}>`), [
    `code:<@${DEV}>`,
    "text: ",
    `mention:${DEV}`,
  ]);
  assert.deepEqual(kinds("```sh\nls https://a.test\n```\nok"), [
    "block:ls https://a.test",
    "text:ok",
  ]);
});

test("typed names become mentions, the longest first and in any case", () => {
  assert.equal(withMentions("@Dev Lead (ops), @DEV!", IDS), `<@${LEAD}>, <@${DEV}>!`);
  assert.equal(withMentions("请＠测试看看", IDS), `请<@${CJK}>看看`);
  for (const text of ["me@dev.test", "@developer", "`@dev`", "https://a.test/@dev"]) {
    assert.equal(withMentions(text, IDS), text);
  }
});

test("a body survives being opened for editing", () => {
  const body = `<@${LEAD}> \`<@${DEV}>\` <@${DEV}>`;
  const text = withNames(body, (id) => (id === DEV ? "Dev" : "Dev Lead (ops)"));
  assert.equal(withMentions(text, IDS), body);
});

test("suggestions follow an @ that starts a word", () => {
  assert.deepEqual(["hi @de", "hi @", "me@de", "a @ b"].map(mentionBeingTyped), [
    "de",
    "",
    undefined,
    undefined,
  ]);
  assert.ok(matches("Résumé Bot", "resume"));
  assert.equal(initials("👩‍💻 team of two"), "👩‍💻t");
});
