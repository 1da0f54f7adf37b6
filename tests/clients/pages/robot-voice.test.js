// Asking by voice, with Chromium's own stand-in for a microphone. The transcription service is a stand-in too.

import assert from "node:assert/strict";
import { once } from "node:events";
import { createServer } from "node:http";
import { buffer } from "node:stream/consumers";
import { after, before, test } from "node:test";

import { launch } from "../hydrogen/browser.js";
import { PATIENCE_MS } from "../until.js";
import { shows } from "./looks.js";
import { PHONE, screenshot, startVenue, until } from "./rig.js";

/** Unlike the loopback address, a browser does not count it as secure. */
const ON_THE_LAN = "booth.test";
const CHARTER = "band: lobby\nhost: { type: operator }";

let browser;
before(async () => {
  browser = await launch([], [
    `--host-resolver-rules=MAP ${ON_THE_LAN} 127.0.0.1, MAP * ~NOTFOUND, EXCLUDE 127.0.0.1`,
    "--use-fake-ui-for-media-stream",
    "--use-fake-device-for-media-stream",
  ]);
});
after(() => browser.close());

const button = (page, name) => page.getByRole("button", { name });
const box = (page) => page.locator(".line-box input");

async function openAsking(url, initScript) {
  const context = await browser.newContext({ viewport: PHONE, locale: "en-US", reducedMotion: "reduce", ignoreHTTPSErrors: true });
  context.setDefaultTimeout(PATIENCE_MS);
  if (initScript) await context.addInitScript(initScript);
  const page = await context.newPage();
  await page.goto(url);
  await button(page, "Ask").click();
  return page;
}

test("a phone is led to HTTPS, and its words are shown before they are sent", async (t) => {
  const recordings = [];
  const service = createServer(async (request, response) => {
    recordings.push(await buffer(request));
    response.end(JSON.stringify({ text: "Where is the exit?" }));
  }).listen(0, "127.0.0.1");
  await once(service, "listening");
  const config = `[https]\non = true\n[transcription]\nurl = "127.0.0.1:${service.address().port}"`;
  const venue = await startVenue({ charter: CHARTER, config });
  t.after(() => venue.stop().finally(() => service.close().closeAllConnections()));

  const page = await openAsking(venue.links.robot.replace("127.0.0.1", ON_THE_LAN));
  await button(page, "Speak your question").click();
  await shows(page, "connection is not private");
  await screenshot(page, "secure");
  await button(page, "Go on").click();
  await page.waitForURL(/^https:/);
  await button(page, "Ask").click();
  await button(page, "Speak your question").click();
  await shows(page, "Listening, for up to 30 seconds");
  // A recording is as long as it lasts.
  const began = Date.now();
  await until("a second of sound", () => Date.now() - began > 1000);
  await screenshot(page, "listening");
  await button(page, "Finish speaking").click();
  await shows(page, "Check the words");
  assert.equal(await box(page).inputValue(), "Where is the exit?");
  const wav = recordings[0].subarray(recordings[0].indexOf("RIFF"));
  assert.equal(wav.readUInt32LE(24), 16_000);
  assert.ok(wav.subarray(44, 44 + wav.readUInt32LE(40)).some((byte) => byte !== 0));

  const isAsked = async () => JSON.stringify(await venue.records()).includes("Where is the exit?");
  assert.equal(await isAsked(), false);
  await box(page).press("Enter");
  await until("the question", isAsked);
  await page.close();
});

test("with no service the browser's recognition is used, and a refusal says what to do", async (t) => {
  const venue = await startVenue({ charter: CHARTER });
  t.after(venue.stop);
  // The real one would call its maker's servers.
  const page = await openAsking(venue.links.robot, () => {
    window.SpeechRecognition = class {
      start = () => (window.recognition = this);
      stop = () => this.onresult({ results: [[{ transcript: "good morning" }]] });
    };
  });
  await button(page, "Speak your question").click();
  await shows(page, "may send the sound to its maker");
  await page.evaluate(() => window.recognition.onerror({ error: "not-allowed" }));
  await shows(page, "The microphone is not allowed");
  await box(page).fill("Midori,");
  await button(page, "Speak your question").click();
  await button(page, "Finish speaking").click();
  await shows(page, "Check the words");
  assert.equal(await box(page).inputValue(), "Midori, good morning");
  await page.close();
});
