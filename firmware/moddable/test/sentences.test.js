import assert from "node:assert/strict";
import { test } from "node:test";

import { sentences } from "../core/sentences.js";

for (const [name, pieces, gap = ""] of [
  ["Japanese stops", ["今日はいい天気ですね。", "散歩に行きませんか？", "きっと楽しいですよ"]],
  [
    "English stops, but not a decimal point",
    ["Pi is roughly 3.14 or so.", "Did you know that?!", "I only just heard."],
    " ",
  ],
  ["a closing quote stays with its sentence", ["「今日はいい天気ですね。」", "と言っていましたよ。"]],
  ["an opening quote goes with the next", ['She said "what a day!"', '"It is," he answered her.'], " "],
  ["what is short joins a neighbour", ["はい。今日はいい天気ですね！😀"]],
  ["an endless sentence is cut at a comma", [`${"あ".repeat(30)}、${"い".repeat(30)}、`, "う".repeat(30)]],
  ["a short line is whole", ["Hi"]],
]) {
  test(name, () =>
    assert.deepEqual(
      sentences(pieces.join(gap)).map(({ text }) => text),
      pieces,
    ),
  );
}

test("blanks are not said", () => assert.deepEqual(sentences(" \n"), []));
