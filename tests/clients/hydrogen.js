// Looks at a room in Hydrogen, a real Matrix client, in the system's Chromium.
//
//     PASSWORD=… [SAY=…] node hydrogen.js HOMESERVER_URL USER_ID ROOM_ID SCREENSHOT.png EXPECTED_TEXT...
//
// Sends SAY, waits for every expected text, and prints {"text": the timeline's, "avatars": how many loaded in it}.
// Each run is a new device, so in an encrypted room it can read only what is sent after it has logged in.

import { launch, openPage } from "./hydrogen/browser.js";
import { serve } from "./hydrogen/site.js";
import { until } from "./until.js";

/** @import { Page } from "playwright-core" */

const USAGE = "usage: PASSWORD=… node hydrogen.js HOMESERVER_URL USER_ID ROOM_ID SCREENSHOT.png EXPECTED_TEXT...";

/**
 * @param {Page} page
 * @param {string} message
 */
async function say(page, message) {
  const composer = page.locator(".MessageComposer_input textarea");
  await composer.fill(message);
  await composer.press("Enter");
  // Hydrogen shows a message before it has sent it, and closing the browser then would lose it.
  await until("the message to be sent", () => page.evaluate(() => globalThis.hydrogen.hasSent()));
}

/**
 * @param {Page} page
 * @param {string[]} expected
 */
async function read(page, expected) {
  const timeline = page.locator(".Timeline");
  let text = "";
  const missing = () => expected.filter((wanted) => !text.includes(wanted));
  await until(
    () => `${JSON.stringify(missing())} in the timeline, which reads:\n${text}`,
    async () => {
      text = await timeline.innerText();
      return missing().length === 0;
    },
  );
  const images = timeline.locator(".avatar img");
  await until("the avatars to load", () => images.evaluateAll((all) => all.every((image) => image.complete)));
  const avatars = await images.evaluateAll((all) => all.filter((image) => image.naturalWidth > 0).length);
  return { text, avatars };
}

async function main() {
  const [url, username, roomId, screenshot, ...expected] = process.argv.slice(2);
  const { PASSWORD: password, SAY: message } = process.env;
  if (!screenshot || !password) throw new Error(USAGE);
  const homeserver = url.replace(/\/+$/, "");

  const site = await serve();
  const browser = await launch([site, homeserver]);
  try {
    const page = await openPage(browser, site, homeserver);
    try {
      await page.evaluate((account) => globalThis.hydrogen.logIn(account), { homeserver, username, password });
      await until(`${username} to be in ${roomId}`, () => page.evaluate((id) => globalThis.hydrogen.isIn(id), roomId));
      await page.evaluate((id) => globalThis.hydrogen.show(id), roomId);
      if (message) await say(page, message);
      const seen = await read(page, expected);
      await page.screenshot({ path: screenshot });
      return seen;
    } catch (error) {
      // What the page showed helps to tell why, but failing to save it must not hide the reason.
      await page.screenshot({ path: screenshot }).catch(() => {});
      throw error;
    }
  } finally {
    await browser.close();
  }
}

try {
  console.log(JSON.stringify(await main()));
} catch (error) {
  console.error(`hydrogen.js: ${error.message}`);
  process.exitCode = 1;
}
