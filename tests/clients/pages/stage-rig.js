// What the stage's suites share. Importing it gives a suite its browser, and cleans up after each test.

import { after, afterEach, before } from "node:test";

import { connectRobot, openBrowser, startVenue, until } from "./rig.js";

// Robots only answer people, so each test decides who speaks and when.
export const CHARTER = {
  band: "booth",
  language: "en",
  topics: ["Tea"],
  limits: { robot_turns: 0, pause_ms: 0, turn_timeout_ms: 120_000 },
  safety: { max_chars: 500 },
};
// No deadline of the page's or the gateway's ends this line within a test's patience.
export const ENDLESS = "長".repeat(300);

export let browser;
export let venue;

before(async () => (browser = await openBrowser()));
after(() => browser.close());
afterEach(async () => {
  await venue?.stop();
  await browser.closePages();
});

/** JSON is YAML. */
export async function start(charter = {}, config = undefined) {
  venue = await startVenue({ charter: JSON.stringify({ ...CHARTER, ...charter }), config });
}

/** A small window draws faster. `withClock` lets the test wind the page's time on. */
export async function openStage({ withClock = false, ...options } = {}) {
  const page = await browser.open(venue.links.stage, { viewport: { width: 960, height: 540 }, ...options });
  if (withClock) await page.clock.install().then(() => page.reload());
  await page.locator("#sound").waitFor();
  return page;
}

export async function join(name, options = {}) {
  const robot = await connectRobot(venue, { agentId: name.toLowerCase(), name, ...options });
  await robot.waitFor(({ type }) => type === "joined");
  return robot;
}

export const control = (action, fields) => venue.command({ command: "control", action, ...fields });
export const say = (text, to) => control("say", { text, to: to ? [to] : [], name: "Guest" });
export const face = (page, id, state = "") => page.locator(`.actor[data-id="${id}"] .face${state}`);
export const caption = (page, text) => page.locator("#bubble .sheet").getByText(text, { exact: true }).waitFor();
export const heading = (page, name) => page.getByRole("heading", { name }).waitFor();

/** Headless Chromium has no voices. These speak until `finishSpeech`, and `said` lists what they were given. */
export function installVoices() {
  let current;
  window.said = [];
  window.finishSpeech = () => current.onend();
  window.SpeechSynthesisUtterance = function (text) {
    this.text = text;
  };
  const synthesis = {
    getVoices: () => ["en-US", "en-GB", "ja-JP"].map((lang) => ({ lang, name: lang, localService: true })),
    cancel: () => current && (current.isCancelled = true),
    speak(utterance) {
      if (!utterance.text) return;
      window.said.push((current = utterance));
      setTimeout(() => utterance.onstart?.());
    },
  };
  Object.defineProperty(window, "speechSynthesis", { value: synthesis });
}

export const said = (page, index) =>
  until(`utterance ${index}`, () => page.evaluate((n) => JSON.parse(JSON.stringify(window.said[n] ?? null)), index));

/** The gateway uses any synthesiser that is installed, so most tests ask for the browser's voices. */
export async function openStageWithSound({ ownVoices = true, initScript = installVoices, ...options } = {}) {
  const preference = ownVoices ? `localStorage.setItem("stackchan.stage.ownVoices", "on");` : "";
  const page = await openStage({ initScript: `${preference}(${initScript})()`, ...options });
  await page.getByRole("button", { name: "Turn sound on" }).click();
  await page.getByRole("button", { name: "Turn sound off" }).waitFor();
  return page;
}
