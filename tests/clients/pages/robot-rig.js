// What the browser robot's suites share. Importing it gives a suite its browser, and cleans up after each test.

import assert from "node:assert/strict";
import { after, afterEach, before } from "node:test";

import { PHONE, openBrowser, startVenue, until } from "./rig.js";

export const SHORT_MARKUP = "<img src=x>";
/** The gateway would wait nearly a minute for its `played`. */
export const LONG_LINE = "1234567890".repeat(19);
const PROMPT_MS = 20_000;

let browser;
export let venue;

before(async () => (browser = await openBrowser()));
after(() => browser.close());
afterEach(() => browser.closePages().finally(() => venue?.stop()));

/** Turns last so long that a test which waited one out would fail. With an operator as host, the test gives each. */
export async function start({ host = "operator", turnMs = 300_000, more = "" } = {}) {
  const limits = `{ turn_timeout_ms: ${turnMs}, pause_ms: 0, answer_ms: 0, robot_turns: 1000 }`;
  venue = await startVenue({ charter: `band: lobby\nhost: { type: ${host} }\nlimits: ${limits}\n${more}` });
}

/** Stands in for the system's voice, which this Chromium lacks. While `isHeld`, a line does not end. */
function installVoice() {
  const voice = (window.voice = { said: [], isHeld: false, current: null });
  const speak = (utterance) => {
    if (!utterance.text) return;
    voice.said.push(utterance.text);
    voice.current = utterance;
    setTimeout(() => {
      utterance.onstart?.();
      if (!voice.isHeld) utterance.onend?.();
    });
  };
  const value = { speak, cancel: () => (voice.current = null), getVoices: () => [] };
  Object.defineProperty(window, "speechSynthesis", { value });
}

export const open = (url = venue.links.robot, options = {}) =>
  browser.open(url, { viewport: PHONE, initScript: installVoice, ...options });
export const button = (page, name) => page.getByRole("button", { name });
export const box = (page) => page.locator(".line-box input");
export const spoken = (page) => page.evaluate(() => window.voice.said);
export const control = (action, fields) =>
  venue.command({ command: "control", conversation: "lobby", action, ...fields });
export const agents = async () =>
  (await venue.status()).conversations[0].agents.map((agent) => ({ ...agent, ...agent.participant }));
export const seated = (name) =>
  until(`${name} to join`, async () => (await agents()).find((it) => it.name === name && it.state !== "offline"));
export const linesFrom = (robot, name) =>
  robot.frames.filter(({ event }) => event?.sender.name === name && event.act === "inform").map(({ event }) => event);
export const heard = (robot, content) => robot.waitFor(({ event }) => event?.content === content);

/** Fails if what is awaited came only because some deadline ran out. */
export async function promptly(awaited) {
  const began = performance.now();
  await awaited;
  assert.ok(performance.now() - began < PROMPT_MS);
}

async function become(way, { name = "Mochi", url, ...options } = {}) {
  const page = await open(url, options);
  await page.getByLabel("Its name").fill(name);
  await button(page, way).click();
  return page;
}

export async function becomeTyped(options) {
  const page = await become("Speak through it", options);
  const { id } = await seated(options?.name ?? "Mochi");
  return { page, id, giveTurn: () => control("next", { agent: id }) };
}

export async function say(page, text) {
  await box(page).fill(text);
  await box(page).press("Enter");
}
