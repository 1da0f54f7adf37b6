// A browser robot that its owner speaks through: drafts, turns and the sound of its lines.

import assert from "node:assert/strict";
import { test } from "node:test";

import { shows } from "./looks.js";
import { connectRobot, screenshot, until } from "./rig.js";
import {
  LONG_LINE,
  SHORT_MARKUP,
  becomeTyped,
  box,
  button,
  control,
  heard,
  linesFrom,
  promptly,
  say,
  seated,
  spoken,
  start,
  venue,
} from "./robot-rig.js";

const MARKUP = '<img src=x onerror="a()">';

/** A robot whose line goes on until the test ends it, so that the next one stays a draft. */
async function holdTheFloor() {
  const story = `A long story. ${MARKUP} ${LONG_LINE}`;
  const answer = ({ decision }) => (decision.reasonCode === "manualOverride" ? story : undefined);
  const ao = await connectRobot(venue, { agentId: "ao", autoPlay: false, answer });
  await seated("ao");
  await control("next", { agent: "ao" });
  const { playId } = await ao.waitFor(({ type }) => type === "play");
  return { ao, finish: () => ao.send({ type: "played", playId }) };
}

test("a line typed ahead raises a hand, stays silent as a draft, and is spoken on play", async () => {
  await start();
  const { page, giveTurn } = await becomeTyped({ name: SHORT_MARKUP });
  const { ao, finish } = await holdTheFloor();
  await shows(page, `A long story. ${MARKUP}`);
  await page.getByLabel("Happy").check();
  await say(page, "First try");
  await button(page, "Edit").click();
  assert.equal(await box(page).inputValue(), "First try");
  await say(page, MARKUP);
  await giveTurn();
  await shows(page, "Up next");
  assert.deepEqual(await spoken(page), []);
  await screenshot(page, "robot-draft");

  await page.evaluate(() => (window.voice.isHeld = true));
  finish();
  assert.equal((await heard(ao, MARKUP)).event.emotion, "happy");
  await page.locator(".waiting").waitFor({ state: "hidden" });
  assert.equal(await page.locator("h1").textContent(), SHORT_MARKUP);
  assert.equal(await page.locator("img").count(), 0);
});

test("it talks while its line sounds, reports the end, and falls silent when cut off", async () => {
  await start();
  const { page, id, giveTurn } = await becomeTyped();
  const sounding = async () => (await venue.status()).conversations[0].sounding?.id;
  const talking = page.locator(".head .face[data-talking][data-emotion=sad]");
  await page.evaluate(() => (window.voice.isHeld = true));
  await page.getByLabel("Sad").check();

  await say(page, LONG_LINE);
  await giveTurn();
  await talking.waitFor();
  assert.equal(await sounding(), id);
  await page.evaluate(() => window.voice.current.onend());
  await promptly(until("played", async () => !(await sounding())));

  await say(page, LONG_LINE);
  await giveTurn();
  await talking.waitFor();
  await control("skip");
  await promptly(talking.waitFor({ state: "detached" }));
  assert.equal(await page.evaluate(() => window.voice.current), null);
});

test("a turn that the operator gives counts down and can be passed, and Enter in an IME sends nothing", async () => {
  await start({ host: "policy" });
  const ao = await connectRobot(venue, { agentId: "ao" });
  const { page, giveTurn } = await becomeTyped();
  await giveTurn();
  await shows(page, "Your turn!");
  const seconds = await page.getByRole("timer").textContent();
  await until("the countdown", async () => Number(await page.getByRole("timer").textContent()) < Number(seconds));
  await screenshot(page, "robot-turn");
  await button(page, "Pass").click();
  await page.locator(".turn").waitFor({ state: "hidden" });

  const ime = await page.context().newCDPSession(page);
  await box(page).focus();
  await ime.send("Input.imeSetComposition", { text: "きょう", selectionStart: 3, selectionEnd: 3 });
  await ime.send("Input.dispatchKeyEvent", { type: "rawKeyDown", key: "Enter", windowsVirtualKeyCode: 13 });
  await ime.send("Input.insertText", { text: "今日" });
  // Safari sends this one, after the composition has ended.
  await ime.send("Input.dispatchKeyEvent", { type: "rawKeyDown", key: "Enter", windowsVirtualKeyCode: 229 });
  await page.keyboard.insertText("は晴れ");
  await page.keyboard.press("Enter");
  assert.equal((await until("a line", () => linesFrom(ao, "Mochi")[0])).content, "今日は晴れ");
});

test("a typed line outlives a person cutting in, a reload and a safety rule", async () => {
  await start({ host: "policy", more: "safety: { blocked: [password] }" });
  const { page, giveTurn } = await becomeTyped();
  const { ao, finish } = await holdTheFloor();
  await say(page, "Keep me");
  await giveTurn();
  await shows(page, "Up next");
  await control("say", { text: "Wait", to: ["ao"] });
  await shows(page, "Someone spoke first. Your line waits for the next turn.");

  await giveTurn();
  await shows(page, "Up next");
  await box(page).fill("My password");
  await page.reload();
  await shows(page, "About to speak");
  // After a reload the browser wants a tap before it makes sound.
  await box(page).click();
  finish();
  ao.send({ type: "event", event: { conversationId: "lobby", eventId: "bye", act: "leave" } });
  await until("the line to be spoken", async () => (await spoken(page)).includes("Keep me"));

  await box(page).press("Enter");
  await giveTurn();
  await shows(page, "Your line is back in the box.");
  assert.equal(await box(page).inputValue(), "My password");
  assert.deepEqual(await spoken(page), ["Keep me"]);
});

test("a phone gets no turn while it has nothing to say, and Raise hand has its typed line said", async () => {
  await start({ host: "policy" });
  const { page, id } = await becomeTyped();
  let lines = 0;
  const answer = () => new Promise((resolve) => setTimeout(resolve, 100, `Line ${++lines}.`));
  const ao = await connectRobot(venue, { agentId: "ao", answer });
  await connectRobot(venue, { agentId: "midori", answer });
  const turns = async () => {
    const decisions = (await venue.records("lobby")).map(({ decision }) => decision);
    return decisions.filter((it) => it?.selectedSpeaker?.id === id).map(({ reasonCode }) => reasonCode);
  };
  await box(page).fill("Half a thought");
  await control("say", { text: "Mochi, are you there?" });
  const soFar = lines;
  await until("some rounds", () => lines > soFar + 6);
  assert.deepEqual(await turns(), []);

  await button(page, "Raise hand").click();
  await heard(ao, "Half a thought");
  await until("the line to be spoken", async () => (await spoken(page)).includes("Half a thought"));
  assert.deepEqual(await turns(), ["raisedHand"]);
});

test("a line waits with the real reason while its phone is muted or the talk is paused or over", async () => {
  await start({ host: "policy" });
  const { page, id } = await becomeTyped();
  await control("mute", { agent: id });
  await shows(page, "The staff have muted this robot.");
  await say(page, "Let me speak");
  await page.reload();
  await shows(page, "The staff have muted this robot.");
  await shows(page, "Can't be said yet");
  await screenshot(page, "robot-muted");
  await control("pause");
  await control("unmute", { agent: id });
  await shows(page, "The staff have paused the talk.");
  await control("end");
  await shows(page.locator(".hint"), "The talk has ended.");
  assert.equal(await page.getByText("On your next turn").count(), 0);

  await control("reopen");
  await shows(page.locator(".captions"), "Let me speak");
  await shows(page.locator(".hint"), "Type a line");
});
