// The stage shows what is so, and all of it can be read.

import assert from "node:assert/strict";
import { test } from "node:test";

import { shows } from "./looks.js";
import { MONITOR, screenshot, until } from "./rig.js";
import {
  ENDLESS,
  caption,
  control,
  face,
  heading,
  join,
  openStage,
  openStageWithSound,
  said,
  say,
  start,
  venue,
} from "./stage-rig.js";

const STORY = "むかしむかしあるところに小さなロボットがいまして".repeat(21).slice(0, 500);

const pageOf = (page) =>
  page.locator(".pages i").evaluateAll((dots) => [dots.findIndex((dot) => "now" in dot.dataset) + 1, dots.length]);
const isOnLastPage = (page) => pageOf(page).then(([now, all]) => all > 1 && now === all);
const lastPlay = (robot) => until("a play", () => robot.frames.findLast(({ type }) => type === "play"));

test("twelve long names, a long topic and a long venue's name can all be read", async () => {
  const topic = "ものづくりの祭典で出会ったロボットたちが、いつか行ってみたい場所と、そこでやってみたいこと".repeat(2);
  const name = "メイカーフェア東京ロボット広場";
  await start({ topics: [topic] }, `[gateway]\nvenue = "${name}"`);
  const names = Array.from({ length: 12 }, (_, n) => (n < 8 ? `スタックチャン${n + 1}号` : `Professor Stack ${n}`));
  for (const [n, name] of names.entries()) await join(`r${n}`, { name, answer: () => "Hello." });
  const page = await openStage({ viewport: MONITOR });
  await control("topic", { topic });
  await shows(page, topic);
  await until("all the names", async () => String(await page.locator(".name").allTextContents()) === String(names));
  assert.equal(await page.locator(".platform h2 bdi").textContent(), name);
  const hardToRead = await page.locator(".name, #topic bdi, .platform h2 *").evaluateAll((nodes) =>
    nodes.filter((node) => {
      const isCut = node.scrollWidth > node.clientWidth + 1 || node.scrollHeight > node.clientHeight + 1;
      return isCut || parseFloat(getComputedStyle(node).fontSize) < 16;
    }).map((node) => node.textContent));
  assert.deepEqual(hardToRead, []);
  await screenshot(page, "stage-twelve");
});

test("faces stand as the robots do, and the bubble points at a speaker in either row", async () => {
  await start();
  const robots = [];
  for (let n = 0; n < 12; n++) {
    robots.push(await join(`r${n}`, { autoPlay: false, answer: () => ENDLESS, card: { position: 20 - n } }));
  }
  await venue.command({ command: "setRobot", agent: "r0", change: { position: 1 } });
  const page = await openStage({ viewport: MONITOR });
  await face(page, "r11").waitFor();
  assert.deepEqual(await page.locator(".name").allTextContents(), ["r0", ...robots.map((_, n) => `r${11 - n}`)].slice(0, 12));
  const boxOf = (id) => page.locator(`.actor[data-id="${id}"]`).boundingBox();
  assert.ok((await boxOf("r9")).y < (await boxOf("r4")).y, "they stand in two rows");

  await control("next", { agent: "r9" });
  await face(page, "r9", "[data-talking]").waitFor();
  const [tip, upper] = [await page.locator("#pointer circle").boundingBox(), await boxOf("r9")];
  assert.ok(tip.x > upper.x && tip.x < upper.x + upper.width && tip.y > upper.y && tip.y < upper.y + upper.height);
  assert.equal(await page.locator(".byline[data-tail]").count(), 0);
  await screenshot(page, "stage-upper-row");

  await control("next", { agent: "r4" });
  await control("skip");
  await page.locator(".byline[data-tail]").waitFor();
  const [tag, lower] = [await page.locator(".byline .who").boundingBox(), await boxOf("r4")];
  assert.ok(tag.x > lower.x && tag.x + tag.width < lower.x + lower.width);
  assert.equal(await page.locator("#pointer").isVisible(), false);
});

test("with no sound, 500 characters turn their pages at reading pace, and the talk waits", async () => {
  await start();
  await join("Ghost", { shell: false, answer: () => STORY });
  const page = await openStage({ withClock: true });
  const frames = [];
  page.on("websocket", (socket) => socket.on("framereceived", ({ payload }) => frames.push(JSON.parse(payload))));
  await page.reload();
  await page.locator("#sound").waitFor();
  await control("next", { agent: "ghost" });
  await caption(page, STORY);
  const { expectedMs } = frames.find(({ type }) => type === "line");
  assert.ok(500 / (expectedMs / 1000) < 8, "characters a second");

  await page.clock.fastForward(expectedMs / 2);
  const [now, all] = await until("the middle", () => pageOf(page).then((it) => it[0] > 1 && it));
  assert.ok(now < all);
  await page.clock.fastForward(expectedMs / 2);
  await until("the last page", () => isOnLastPage(page));
});

test("pages follow the stage's voice, and the last one shows though a robot's voice outruns them", async () => {
  await start();
  await join("Ghost", { shell: false, answer: () => STORY });
  const ao = await join("Ao", { autoPlay: false, answer: () => STORY.replace("む", "ム") });
  await join("Midori", { autoPlay: false, answer: () => ENDLESS.slice(0, 30) });
  const page = await openStageWithSound();
  await control("next", { agent: "ghost" });
  const { text } = await said(page, 0);
  await until("the first page", async () => (await pageOf(page))[0] === 1);
  await page.evaluate((charIndex) => window.said[0].onboundary({ charIndex }), text.length - 2);
  await until("the page that is being said", () => isOnLastPage(page));
  await control("next", { agent: "ao" });
  await control("skip");

  const { playId, text: story } = await lastPlay(ao);
  await caption(page, story);
  await page.evaluate(() => {
    const note = () => (window.lastPageOf ??= document.querySelector(".pages i:last-child[data-now]") && document.querySelector(".byline .who").textContent);
    new MutationObserver(note).observe(document.querySelector(".pages"), { childList: true });
  });
  await control("next", { agent: "midori" });
  await until("Midori's line to be ready", async () => (await venue.status()).conversations[0].lastDecision.selectedSpeaker?.id === "midori");
  ao.send({ type: "played", playId });
  await caption(page, ENDLESS.slice(0, 30));
  assert.equal(await page.evaluate(() => window.lastPageOf), "Ao");
});

test("three who ask during a voiced line are all shown and heard", async () => {
  await start();
  const page = await openStageWithSound();
  await say(ENDLESS.slice(0, 60));
  await said(page, 0);
  const questions = ["一", "二", "三"].map((number) => `${number.repeat(40)}？`);
  for (const text of questions) await venue.command({ command: "askAs", key: text, text });
  for (const [n, text] of questions.entries()) {
    await page.evaluate(() => window.finishSpeech());
    assert.equal((await said(page, n + 1)).text, text);
    await caption(page, text);
  }
});

test("a reload, a resumed talk, offline robots and the end each show what is so", async () => {
  await start();
  const ao = await join("Ao", { autoPlay: false, answer: () => ENDLESS });
  await control("next", { agent: "ao" });
  const { playId } = await lastPlay(ao);
  const page = await openStage();
  for (let loads = 0; loads < 2; loads++) {
    await caption(page, ENDLESS);
    await face(page, "ao", "[data-talking]").waitFor();
    await page.reload();
  }
  ao.send({ type: "played", playId });
  await face(page, "ao", ":not([data-talking])").waitFor();

  await control("pause");
  await heading(page, "Taking a short break");
  await control("start");
  await until("the pause to go", async () => !/paused|break/.test(await page.locator("main").textContent()));

  for (const on of [true, false]) await venue.command({ command: "silence", on });
  await page.reload();
  await heading(page, "Waiting for someone to talk to");
  assert.doesNotMatch(await page.locator("main").textContent(), /長/, "what was stopped does not come back");
  await control("mute", { agent: "ao" });
  await heading(page, "The robots are keeping quiet");
  await ao.close();
  await heading(page, "The robots are offline");
  await control("end");
  await heading(page, "That’s all for now");
  assert.equal(await page.locator("#join").isVisible(), false);
});

test("a frozen gateway stops the mouth and is named, and the line is back when it thaws", async () => {
  await start();
  await join("Ao", { autoPlay: false, answer: () => ENDLESS });
  const page = await openStage({ withClock: true });
  await control("next", { agent: "ao" });
  await face(page, "ao", "[data-talking]").waitFor();
  let sockets = 0;
  page.on("websocket", () => sockets++);
  venue.freeze();
  await page.clock.pauseAt((await page.evaluate(() => Date.now())) + 1000);
  await page.clock.runFor(5000);
  assert.deepEqual(
    [await page.locator("[data-talking]").count(), await page.locator("#state h2").textContent()],
    [0, "Back in a moment"],
  );
  await page.clock.resume();
  venue.thaw();
  await face(page, "ao", "[data-talking]").waitFor();
  assert.equal(sockets, 0);
});
