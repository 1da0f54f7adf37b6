// A person in Element Web, in Chromium, driven as person/lines.js says. element/commands.js lists the commands.
//
//     PASSWORD=… ELEMENT_SITE=FOLDER node element.js HOMESERVER_URL USER_ID
//
// element/build.js makes that folder. MICROPHONE names a WAV file for voice messages.

import { commands } from "./element/commands.js";
import { serve } from "./element/site.js";
import { launch } from "./hydrogen/browser.js";
import { answer, obey } from "./person/lines.js";
import { PATIENCE_MS } from "./until.js";

const [homeserver, userId] = process.argv.slice(2);
const { PASSWORD, ELEMENT_SITE, MICROPHONE } = process.env;
const [, name, serverName] = userId.match(/^@([^:]+):(.+)$/);

const site = await serve(ELEMENT_SITE, homeserver, serverName);
const microphone = ["--use-fake-ui-for-media-stream", "--use-fake-device-for-media-stream"];
if (MICROPHONE) microphone.push(`--use-file-for-fake-audio-capture=${MICROPHONE}%noloop`);
const browser = await launch([site, homeserver], microphone);
const page = await browser.newPage({ viewport: { width: 1200, height: 900 }, locale: "en-GB", reducedMotion: "reduce" });
page.setDefaultTimeout(PATIENCE_MS);

// An <img> sends no token. Deployed, Element has a service worker ask again with one; here the route does.
await page.route(`${homeserver}/_matrix/media/v3/{download,thumbnail}/**`, async (route) => {
  try {
    const token = await page.evaluate("mxMatrixClientPeg.get().getAccessToken()");
    const url = route.request().url().replace("/media/v3/", "/client/v1/media/");
    await route.fulfill({ response: await route.fetch({ url, headers: { authorization: `Bearer ${token}` } }) });
  } catch {
    await route.abort();
  }
});

const backupOffer = page.locator(".mx_Toast_toast", { hasText: "Secure Backup" });
await page.addLocatorHandler(backupOffer, () => backupOffer.getByText("Later").click());

const isIn = await answer(async () => {
  await page.goto(`${site}/index.html#/login`);
  await page.fill("#mx_LoginForm_username", name);
  await page.fill("#mx_LoginForm_password", PASSWORD);
  await page.click(".mx_Login_submit");
  await page.waitForSelector(".mx_LeftPanel");
});
if (isIn) await obey(commands(page));
await browser.close();
process.exit(isIn ? 0 : 1);
