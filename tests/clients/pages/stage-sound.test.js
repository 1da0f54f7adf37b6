// How the stage voices lines, and never stalls the talk when it cannot.

import assert from "node:assert/strict";
import { test } from "node:test";

import { until } from "./rig.js";
import {
  ENDLESS,
  caption,
  heading,
  installVoices,
  join,
  openStageWithSound,
  said,
  say,
  start,
  venue,
} from "./stage-rig.js";

// Writes a WAV of 0.3 s, or fails if asked to say "hoarse".
const SYNTHESISER = `
  const fs = require("node:fs");
  if (fs.readFileSync(0, "utf8").includes("hoarse")) process.exit(1);
  const header = "UklGRqQlAABXQVZFZm10IBAAAAABAAEAgD4AAAB9AAACABAAZGF0YYAlAAA=";
  const samples = Int16Array.from({ length: 4800 }, (_, n) => 8000 * Math.sin(n / 5));
  fs.writeSync(1, Buffer.concat([Buffer.from(header, "base64"), Buffer.from(samples.buffer)]));`;
const VOICE = `[[voice]]\nname = "test"\ncommand = ${JSON.stringify([process.execPath, "-e", SYNTHESISER])}\n`;

const sounding = async () => (await venue.status()).conversations[0].sounding?.name;
const finishSpeech = (page) => page.evaluate(() => window.finishSpeech());

test("the next line waits for the tab, which gives each speaker a voice and leaves shells their own", async () => {
  await start();
  const page = await openStageWithSound({ reducedMotion: false });
  const ao = await join("Ao", { answer: () => "From my own shell." });
  await join("Ghost", { shell: false, answer: () => "From no shell." });

  await say(ENDLESS, "ao");
  const question = await said(page, 0);
  assert.deepEqual([question.text, question.lang], [ENDLESS, "ja-JP"]);
  await ao.waitFor(({ type }) => type === "turn");
  // Ao's answer is ready, and the person's mouth goes on moving.
  for (const mouth of ["shut", "wide", "shut"]) {
    await page.waitForFunction((mouth) => document.querySelector(`[data-talking][data-mouth="${mouth}"]`), mouth);
  }
  assert.equal(await sounding(), "Guest");
  assert.equal(ao.frames.some(({ type }) => type === "play"), false);

  await finishSpeech(page);
  assert.equal((await ao.waitFor(({ type }) => type === "play")).text, "From my own shell.");
  await caption(page, "From my own shell.");

  await say("And you?", "ghost");
  const again = await said(page, 1);
  await finishSpeech(page);
  const ghost = await said(page, 2);
  assert.deepEqual([again.text, ghost.text], ["And you?", "From no shell."]);
  assert.equal(again.pitch, question.pitch);
  assert.notEqual(ghost.pitch, again.pitch);
  assert.notEqual(ghost.voice.name, again.voice.name);
});

test("the system voice is shown and voiced, and the stop button cuts it short", async () => {
  const topics = [{ title: "Tea", announce: ENDLESS.slice(0, 190) }];
  await start({ host: { type: "systemVoice" }, topics, limits: {} });
  const page = await openStageWithSound();
  for (const name of ["Ao", "Midori"]) await join(name, { answer: () => undefined });
  assert.match((await said(page, 0)).text, /^長+/);
  await page.locator("#system-voice[data-talking]").waitFor();
  assert.equal(await page.locator(".byline .who").innerText(), "Host");

  await venue.command({ command: "silence", on: true });
  await heading(page, "Quiet for a moment");
  assert.equal((await said(page, 0)).isCancelled, true);
});

test("the gateway's speech comes first, and the browser's if that fails or is not wanted", async () => {
  await start({}, VOICE);
  const watchPlayer = () => {
    const { play } = HTMLMediaElement.prototype;
    window.seconds = [];
    HTMLMediaElement.prototype.play = function () {
      this.addEventListener("ended", () => window.seconds.push(this.duration), { once: true });
      return play.call(this);
    };
  };
  const initScript = `() => { (${installVoices})(); (${watchPlayer})(); }`;
  const page = await openStageWithSound({ ownVoices: false, initScript });
  const soundsPlayed = () => page.evaluate(() => window.seconds.filter((seconds) => seconds > 0.2).length);

  await say(ENDLESS);
  await until("the gateway's sound", soundsPlayed);
  await until("the line to end with its sound", async () => !(await sounding()));

  await say("I am hoarse.");
  assert.equal((await said(page, 0)).text, "I am hoarse.");
  await finishSpeech(page);

  await page.getByRole("button", { name: "Use this browser’s voices" }).click();
  await page.getByRole("button", { pressed: true }).waitFor();
  await say("In your own voice.");
  assert.equal((await said(page, 1)).text, "In your own voice.");
  assert.equal(await soundsPlayed(), 1);
});

test("a closed tab never stalls the talk", async () => {
  await start();
  const page = await openStageWithSound();
  const ao = await join("Ao", { answer: () => "Carrying on." });
  await say(ENDLESS, "ao");
  await said(page, 0);
  await page.close();
  await ao.waitFor(({ type, text }) => type === "play" && text === "Carrying on.");
});

test("a second tab takes the sound over, and the first falls silent", async () => {
  await start();
  const first = await openStageWithSound();
  await say(ENDLESS);
  await said(first, 0);
  const second = await openStageWithSound();
  await first.getByRole("button", { name: "Turn sound on" }).waitFor();
  assert.equal((await said(first, 0)).isCancelled, true);
  await say("Over here.");
  assert.equal((await said(second, 0)).text, "Over here.");
});

const BROKEN_SPEECH = {
  "has no speech": () => Object.defineProperty(window, "speechSynthesis", { value: undefined }),
  "never begins to speak": () => (speechSynthesis.speak = () => {}),
  "never reports the end": () => (speechSynthesis.speak = (utterance) => setTimeout(() => utterance.onstart?.())),
};
for (const [fault, initScript] of Object.entries(BROKEN_SPEECH)) {
  test(`a browser that ${fault} ends each line before the gateway gives up on it`, async () => {
    await start();
    const page = await openStageWithSound({ initScript });
    const ao = await join("Ao", { answer: () => "Hello." });
    await say("Hi", "ao");
    await ao.waitFor(({ type, text }) => type === "play" && text === "Hello.");
    assert.equal((await venue.status()).stage.hasSound, true);
    await caption(page, "Hello.");
    assert.equal(await page.getByText("could not say that line").isVisible(), fault !== "never reports the end");
  });
}
