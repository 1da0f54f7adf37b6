// A visitor's question is asked once, and keeps its own answer whatever happens to the phone.

import assert from "node:assert/strict";
import { test } from "node:test";

import { shows } from "./looks.js";
import { connectRobot, flakyWifi, loseNextAnswer, screenshot, until } from "./rig.js";
import { box, button, control, open, say, start, venue } from "./robot-rig.js";

const exchange = (page) => page.locator(".exchange .bubble .said").allTextContents();
const answerOf = (name, question) => `${name} on ${question.replace("?", "")}.`;
const isPinned = (page, ...texts) =>
  until(`${texts} to be pinned`, async () => String(await exchange(page)) === String(texts));
const questions = async () =>
  (await venue.records("lobby")).filter(({ event }) => event?.sender.id === "@visitor").map(({ event }) => event.content);

/** It makes small talk, and answers a question once `gate` lets it. */
function answerer(name, gate = async () => {}) {
  let lines = 0;
  async function answer({ decision, replyTo }) {
    if (!decision.answers?.length) return new Promise((resolve) => setTimeout(resolve, 150, `Chatter ${++lines}.`));
    await gate();
    return answerOf(name, replyTo.content);
  }
  return connectRobot(venue, { agentId: name.toLowerCase(), name, answer });
}

async function asker(options) {
  const page = await open(undefined, options);
  await page.locator("[data-way=question]").click();
  return page;
}

test("two who ask different robots during small talk get their own answers, though one is offline", async () => {
  await start({ host: "policy" });
  let letAnswer;
  const gate = new Promise((resolve) => (letAnswer = resolve));
  for (const name of ["Ao", "Midori"]) await answerer(name, () => gate);
  const [first, second] = [await asker(), await asker()];
  const wifi = await flakyWifi(second);
  await shows(first, "Chatter");
  await button(first, "Ao").click();
  await button(second, "Midori").click();
  await say(first, "Tea?");
  await shows(first, "Ao is thinking");
  await say(second, "Coffee?");
  await shows(second, "Waiting for an answer");
  await wifi.down();

  letAnswer();
  await isPinned(first, "Tea?", "Ao on Tea.");
  await shows(first.locator(".captions"), "Midori on Coffee.");
  // So that only the record has the answer.
  for (const on of [true, false]) await venue.command({ command: "silence", on });
  await wifi.up();
  await isPinned(second, "Coffee?", "Midori on Coffee.");
  await isPinned(first, "Tea?", "Ao on Tea.");
});

test("the draft, the question and its answer outlast a reload, Back and a new pass, but not a deletion", async () => {
  await start({ host: "policy" });
  await answerer("Ao");
  const page = await asker();
  await say(page, "Tea?");
  await isPinned(page, "Tea?", "Ao on Tea.");
  await box(page).fill("And cak");
  async function isAllThere() {
    await button(page, "Ao").waitFor();
    await isPinned(page, "Tea?", "Ao on Tea.");
    assert.equal(await box(page).inputValue(), "And cak");
  }

  await page.reload();
  await isAllThere();
  for (const goBack of [() => page.goBack(), () => button(page, "Back").click()]) {
    await goBack();
    await button(page, /^Ask the robots/).click();
    await isAllThere();
  }
  await venue.command({ command: "setStage", renewKey: true });
  await shows(page, "This QR code no longer works");
  await page.goto((await venue.query({ query: "links" })).robot.url);
  await isAllThere();

  await venue.command({ command: "delete", speaker: "ao" });
  await isPinned(page);
  assert.doesNotMatch(await page.evaluate(() => JSON.stringify(localStorage)), /Ao on Tea/);
});

test("a question whose reply is lost is asked once, whether it is sent again or found", async () => {
  await start({ host: "policy" });
  await answerer("Ao");
  const page = await asker();
  await page.route("**/api/v1/query", (route) => route.abort());
  await loseNextAnswer(page);
  await say(page, "Tea?");
  await shows(page, "No word came back");
  await page.reload();
  assert.equal(await box(page).inputValue(), "Tea?");
  await button(page, /^Ask$/).click();
  await isPinned(page, "Tea?", "Ao on Tea.");

  await page.unroute("**/api/v1/query");
  await loseNextAnswer(page);
  await say(page, "Cake?");
  await isPinned(page, "Cake?", "Ao on Cake.");
  assert.deepEqual([await box(page).inputValue(), await page.getByRole("alert").textContent()], ["", ""]);
  assert.deepEqual(await questions(), ["Tea?", "Cake?"]);
});

test("254 pasted characters stay, with a counter, and are sent once they fit", async () => {
  await start({ host: "policy" });
  const page = await asker({ locale: "ja-JP" });
  const pasted = "あ😀".repeat(127);
  await box(page).focus();
  await page.keyboard.insertText(pasted);
  await page.keyboard.press("Enter");
  await shows(page, "254 / 200（あと54文字");
  assert.equal(await box(page).inputValue(), pasted);
  await screenshot(page, "robot-too-long");

  await say(page, "あ😀".repeat(100));
  await isPinned(page, "あ😀".repeat(100));
  const { event } = (await venue.records("lobby")).find(({ event }) => event?.sender.id === "@visitor");
  assert.deepEqual([await questions(), event.sender.name], [["あ😀".repeat(100)], "お客さん"]);
});

test("each notice names its real cause and goes with it, and an answer comes after being shut out", async () => {
  await start({ host: "policy" });
  await answerer("Ao");
  const page = await asker();
  const notice = (text) => until(text, async () => (await page.getByRole("alert").textContent()).startsWith(text));
  const isGone = () => until("no notice", async () => (await page.getByRole("alert").textContent()) === "");
  const visitors = (on) => venue.command({ command: "setStage", visitors: on });
  const obstacles = [
    ["The staff have closed the booth", () => visitors(false), () => visitors(true)],
    ["The staff have paused", () => control("pause"), () => control("start")],
    ["The talk has ended", () => control("end"), () => control("reopen")],
  ];
  for (const [text, begin, end] of obstacles) {
    await begin();
    await notice(text);
    await Promise.all([page.waitForResponse("**/api/v1/command"), say(page, "Tea?")]);
    await end();
    await isGone();
    assert.equal(await box(page).inputValue(), "Tea?");
  }
  // That forgets how many questions have come from this address.
  await venue.restart();
  await notice("No robot is here");
  await answerer("Ao");
  await isGone();
  await box(page).press("Enter");
  await isPinned(page, "Tea?", "Ao on Tea.");
});

test("a question that will get no answer does not wait for one", async () => {
  await start({ host: "policy" });
  await answerer("Ao", () => new Promise(() => {}));
  const page = await asker();
  await say(page, "Tea?");
  await shows(page, "Ao is thinking");
  await control("end");
  await shows(page, "No answer came");
});
