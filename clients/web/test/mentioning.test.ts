import assert from "node:assert/strict";
import { test } from "node:test";
import fc from "fast-check";
import {
  ambiguousName,
  bodyOf,
  changed,
  nameBeingTyped,
  picked,
  suggested,
  writingOf,
} from "../src/mentioning.js";

const NAMES = ["Dev", "Dev Lead (ops)", "测试", "İpek", "Robin", "Robin", "Cara", "Ana Ray", "Ray"];
const PEOPLE = NAMES.map((name, at) => ({ id: `mem_${String(at).repeat(20)}`, name }));
const MENTIONS = PEOPLE.map(({ id }) => `<@${id}>`);
const [DEV, LEAD, CJK, IPEK, ROBIN, OTHER_ROBIN] = MENTIONS;
const typed = (text: string) => ({ text, spans: [] });
const opened = (body: string) =>
  writingOf(body, (id) => PEOPLE.find((person) => person.id === id)?.name ?? "", PEOPLE);
const offered = (text: string) => suggested(PEOPLE, text).map(({ name }) => name);

test("typed names become mentions, the longest first and in any case", () => {
  assert.equal(bodyOf(typed("@Dev Lead (ops), @DEV !"), PEOPLE), `${LEAD}, ${DEV} !`);
  assert.equal(bodyOf(typed("请＠测试看看"), PEOPLE), `请${CJK}看看`);
  for (const name of ["İpek", "İPEK", "ipek", "İpek".normalize("NFD")]) {
    assert.equal(bodyOf(typed(`@${name}.`), PEOPLE), `${IPEK}.`);
  }
  for (const text of ["me@dev.test", "@developer", "`@dev`", "https://a.test/@dev", "@ dev"]) {
    assert.equal(bodyOf(typed(text), PEOPLE), text);
  }
});

test("a pasted address keeps an @ that is part of it", () => {
  for (const text of [
    "https://a.test/?q=@dev",
    "https://a.test/#@channel",
    "http://a.test/a+@dev",
  ]) {
    const people = [...PEOPLE, { id: "channel", name: "channel" }];
    assert.equal(bodyOf(typed(text), people), text);
    assert.equal(nameBeingTyped(typed(text), text.length), undefined);
  }
  for (const before of ["https://a.test/?q= ", "https://a.test,", "https://a.test请看", "ok?"]) {
    assert.equal(bodyOf(typed(`${before}@dev`), PEOPLE), before + DEV);
  }
});

test("a name that several have mentions nobody until one is picked", () => {
  assert.equal(bodyOf(typed("@robin"), PEOPLE), "@robin");
  assert.equal(ambiguousName(typed("@robin"), PEOPLE), "Robin");
  const writing = picked(typed("@robin"), 0, 6, PEOPLE[5] ?? assert.fail());
  assert.equal(bodyOf(writing, PEOPLE), `${OTHER_ROBIN} `);
  assert.equal(ambiguousName(writing, PEOPLE), undefined);
});

test("any body survives being opened for editing, and typing at either end", () => {
  const pieces = [
    ...MENTIONS,
    "@Robin",
    "@dev",
    " Lead (ops)",
    " ",
    "\n",
    "`",
    "```",
    "s",
    "@",
    "😀",
  ];
  const bodies = fc.array(fc.constantFrom(...pieces)).map((parts) => parts.join(""));
  const holds = (body: string) => {
    const writing = opened(body);
    assert.equal(bodyOf(writing, PEOPLE), body);
    const { text } = writing;
    assert.equal(bodyOf(changed(writing, `!\n${text}`, 2), PEOPLE), `!\n${body}`);
    assert.equal(bodyOf(changed(writing, `${text}!`, text.length + 1), PEOPLE), `${body}!`);
  };
  fc.assert(fc.property(bodies, holds), { seed: 1, numRuns: 2000 });
});

test("the caret tells which of two namesakes was deleted", () => {
  const writing = opened(`${ROBIN} ${OTHER_ROBIN}`);
  assert.equal(bodyOf(changed(writing, "@Robin", 0), PEOPLE), OTHER_ROBIN);
  assert.equal(bodyOf(changed(writing, "@Robin", 6), PEOPLE), ROBIN);
});

test("a mention that is changed, made longer or put in code is text", () => {
  const writing = opened(`${ROBIN}`);
  assert.equal(bodyOf(changed(writing, "@Robn", 4), PEOPLE), "@Robn");
  assert.equal(bodyOf(changed(writing, "@Robins", 7), PEOPLE), "@Robins");
  assert.equal(bodyOf(changed(changed(writing, "`@Robin", 1), "`@Robin`", 8), PEOPLE), "`@Robin`");
});

test("suggestions follow an @ that starts a word, and match the starts of words", () => {
  const asked = (text: string) => nameBeingTyped(typed(text), text.length);
  assert.deepEqual(["hi @de", "hi @"].map(asked), ["de", ""]);
  for (const text of ["me@de", "a @ b", "```\n@de"]) assert.equal(asked(text), undefined);
  assert.deepEqual(offered("ra"), ["Ray", "Ana Ray"]);
  assert.deepEqual(offered("ip"), ["İpek"]);
  assert.deepEqual(offered("试"), ["测试"]);
});
