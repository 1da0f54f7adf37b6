// The stage as a page: reconnecting, its key, the QR code, the keyboard and languages.

import assert from "node:assert/strict";
import { test } from "node:test";

import { drawnQr } from "./looks.js";
import { PHONE, until } from "./rig.js";
import {
  browser,
  caption,
  face,
  heading,
  installVoices,
  join,
  openStage,
  openStageWithSound,
  said,
  say,
  start,
  venue,
} from "./stage-rig.js";

test("it comes back by itself after a restart, with its sound", async () => {
  await start();
  const page = await openStageWithSound();
  await venue.halt();
  await heading(page, "Back in a moment");
  await venue.restart();
  await page.getByRole("button", { name: "Turn sound off" }).waitFor();
  await say("Still there?");
  await caption(page, "Still there?");
  assert.equal((await said(page, 0)).text, "Still there?");
});

test("it notices a link that has gone quiet, and opens another", async () => {
  await start();
  const page = await openStage();
  await page.clock.install();
  let sockets = 0;
  await page.routeWebSocket(/stage\?/, (socket) => ++sockets > 1 && socket.connectToServer());
  await page.reload();
  await until("the socket that nobody answers", () => sockets);
  await page.clock.runFor(31_000);
  await page.locator("#sound").waitFor();
  assert.equal(sockets, 2);
});

test("a key that is wrong or has been renewed shows nothing, and is not tried again", async () => {
  await start();
  await join("Ao");
  const page = await openStage();
  assert.equal(new URL(page.url()).hash, "");
  await face(page, "ao").waitFor();
  await page.clock.install();
  let sockets = 0;
  page.on("websocket", () => sockets++);

  await venue.command({ command: "setStage", renewKey: true });
  await heading(page, "This link does not open the stage");
  assert.equal(await page.locator(".actor, #join svg").count(), 0);
  await page.clock.fastForward(60_000);

  await page.goto((await venue.query({ query: "links" })).stage.url);
  await face(page, "ao").waitFor();
  assert.equal(sockets, 1);

  for (const fragment of ["#key=wrong", ""]) {
    const stranger = await browser.open(`${venue.url}/stage${fragment}`, { viewport: PHONE });
    await heading(stranger, "This link does not open the stage");
  }
});

test("the QR code draws the visitors' link, and goes when they are shut out", async () => {
  await start();
  const page = await openStage();
  const { robot } = await venue.query({ query: "links" });
  assert.equal(await page.getByRole("link", { name: /Scan to join in/ }).getAttribute("href"), robot.url);
  assert.deepEqual(await drawnQr(page.locator("#join path"), robot.qr.length), robot.qr);

  await venue.command({ command: "setStage", visitors: false });
  await page.locator("#join").waitFor({ state: "hidden" });
});

test("the keyboard reaches every button, and the language follows the talk until one is chosen", async () => {
  await start({ language: "ja" });
  const page = await openStage({ initScript: installVoices });
  await heading(page, "まだ誰もいません");
  assert.equal(await page.locator("html").getAttribute("lang"), "ja");

  await page.keyboard.press("Tab");
  await page.keyboard.press("Enter");
  await page.getByRole("button", { name: "音を消す" }).waitFor();
  for (const id of ["voices", "language", "screen"]) {
    await page.keyboard.press("Tab");
    assert.equal(await page.evaluate(() => document.activeElement.id), id);
  }
  await page.keyboard.press("f");
  await until("full screen", () => page.evaluate(() => document.fullscreenElement !== null));
  await page.keyboard.press("s");
  await until("the sound to go", async () => !(await venue.status()).stage.hasSound);

  await page.keyboard.press("l");
  await heading(page, "Nobody is here yet");
  await page.reload();
  await heading(page, "Nobody is here yet");
  assert.equal(await page.locator("html").getAttribute("lang"), "en");
});
