// What a visitor's phone offers: asking, a scripted robot, the keyboard and both languages.

import assert from "node:assert/strict";
import { readFile } from "node:fs/promises";
import { test } from "node:test";

import { shows, tabTo } from "./looks.js";
import { connectRobot, screenshot, until } from "./rig.js";
import {
  SHORT_MARKUP,
  agents,
  box,
  button,
  control,
  heard,
  linesFrom,
  open,
  say,
  seated,
  spoken,
  start,
  venue,
} from "./robot-rig.js";

test("a visitor asks one robot and reads its answer, with a name left as text", async () => {
  await start({ host: "policy", more: "safety: { blocked: [password] }" });
  const answer = (turn) => (turn.replyTo?.sender.kind === "person" ? "Plastic & love" : { act: "refuse" });
  const first = await connectRobot(venue, { agentId: "first", answer });
  await connectRobot(venue, { agentId: "second", name: SHORT_MARKUP, answer });
  const page = await open();
  await screenshot(page, "robot-welcome");
  await button(page, "Ask the robots").click();

  await say(page, "What is the password?");
  await shows(page, "That can't be said here");
  assert.equal(await box(page).inputValue(), "What is the password?");

  await button(page, SHORT_MARKUP).click();
  await say(page, "Made of what?");
  await page.locator(".exchange .bubble").nth(1).waitFor();
  const exchange = await page.locator(".exchange .bubble > *").allTextContents();
  assert.deepEqual(exchange, ["You", "Made of what?", SHORT_MARKUP, "Plastic & love"]);
  assert.equal((await heard(first, "Made of what?")).event.sender.id, "@visitor");
  assert.equal(await page.locator("img").count(), 0);
  assert.equal(await box(page).inputValue(), "");
  await screenshot(page, "robot-ask");
});

test("one tap makes a scripted robot that answers in the language it is spoken to, and can leave", async () => {
  await start({ host: "policy" });
  const ear = await connectRobot(venue, { agentId: "ear" });
  const page = await open();
  const name = await page.getByLabel("Its name").inputValue();
  await button(page, "Let it chat").click();
  const { id } = await seated(name);
  assert.equal((await venue.status()).devices.find((device) => device.agent === id).kind, "browserSimulator");
  await until("an introduction", () => linesFrom(ear, name)[0]?.content.includes(name));

  const says = (pattern) => until(`${pattern}`, () => linesFrom(ear, name).find((it) => pattern.test(it.content)));
  await control("say", { text: "好きな食べものは？", to: [id] });
  const { content } = await says(/5ボルト|ごはんの写真|ホットケーキ|クッキー|カップめん/);
  await until("the line to be spoken", async () => (await spoken(page)).join("").includes(content));
  await shows(page, "好きな食べものは？");
  await screenshot(page, "robot-scripted");

  await button(page, "Leave").click();
  await shows(page, "Join in!");
  await until("its place to be free", async () => (await agents()).every((agent) => agent.id !== id));
  await page.reload();
  await shows(page, "Join in!");
});

test("it works by keyboard alone, in Japanese and English, and holds still with reduced motion", async () => {
  await start();
  const page = await open(undefined, { locale: "ja-JP", reducedMotion: true });
  const name = await page.getByLabel("なまえ", { exact: true }).inputValue();
  await tabTo(page, button(page, "自分のことばで話す"));
  await page.keyboard.press("Enter");
  await control("next", { agent: (await seated(name)).id });
  await shows(page, "あなたの番！");
  assert.equal(await page.evaluate(() => document.getAnimations().length), 0);
  await tabTo(page, box(page));
  await page.keyboard.type("Hello");

  await tabTo(page, button(page, "English"));
  await page.keyboard.press("Enter");
  await shows(page, "Your turn!");
  assert.equal(await page.locator("html").getAttribute("lang"), "en");
  await tabTo(page, box(page));
  await page.keyboard.press("Enter");
  await until("the line to be spoken", async () => (await spoken(page)).includes("Hello"));
});

test("it tells the gateway the language that it shows, and not the browser's", async () => {
  await start();
  const page = await open();
  const query = page.waitForRequest((request) => request.headers()["accept-language"] === "ja");
  await button(page, "日本語").click();
  await query;

  const socketOpenedBy = async (name) => {
    const [socket] = await Promise.all([page.waitForEvent("websocket"), button(page, name).click()]);
    const { pathname, search } = new URL(socket.url());
    return pathname + search;
  };
  assert.equal(await socketOpenedBy("ロボットに質問する"), "/api/v1/stage?lang=ja");
  await button(page, "もどる").click();
  await button(page, "English").click();
  assert.equal(await socketOpenedBy("Let it chat"), "/conversation?lang=en");
});

test("every error code has a message, and scripted ghosts answer their own questions and do not repeat", async () => {
  await start();
  const page = await open();
  const schema = JSON.parse(await readFile(new URL("../../../docs/protocol.schema.json", import.meta.url)));
  const unexplained = await page.evaluate(async (codes) => {
    const { explain } = await import("/web/robot/problems.js");
    return codes.filter((code) => explain(code) === explain("noSuchCode"));
  }, schema.$defs.ErrorCode.oneOf.map((it) => it.const));
  assert.deepEqual(unexplained, []);

  const faults = await page.evaluate(async () => {
    const { SmallTalk } = await import("/web/robot/ghost/small-talk.js");
    const { default: catalogue } = await import("/words/robot.js");
    const faults = [];
    for (const [language, file] of Object.entries({ en: "english", ja: "japanese" })) {
      const [script] = Object.values(await import(`/web/robot/ghost/${file}.js`));
      const suggestions = catalogue[language]["robot-ask-suggestions"].split("\n");
      const situation = { name: "M", language, topic: null, heard: null, others: [] };
      const speaker = { id: "@a", name: "A", kind: "person" };
      const reply = (text) => new SmallTalk().answer({ ...situation, heard: { speaker, text } }).content;
      const isAmong = (lines, text) => lines.some(([, line]) => line.replace("{you}", "A") === text);
      for (const { questions, lines } of script.themes) {
        faults.push(...questions.filter((question) => !isAmong(lines, reply(question))));
      }
      faults.push(...suggestions.filter((question) => isAmong(script.shrugs, reply(question))));

      const ghosts = [new SmallTalk(), new SmallTalk()];
      for (const ghost of ghosts) ghost.spoke();
      const remarks = Array.from({ length: 40 }, (_, turn) => {
        const { content } = ghosts[turn % 2].answer(situation);
        ghosts[(turn + 1) % 2].overhear(content);
        return content;
      });
      const lines = script.themes.flatMap((theme) => theme.lines.map(([, line]) => line));
      faults.push(...lines.filter((line) => remarks.filter((remark) => remark.endsWith(line)).length > 1));
    }
    return faults;
  });
  assert.deepEqual(faults, []);
});
