// The phone host: the committed page in Chromium, and no gateway unless a test says so.

import assert from "node:assert/strict";
import { mkdtemp, readFile, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, afterEach, before, test } from "node:test";
import { pathToFileURL } from "node:url";
import { gzipSync } from "node:zlib";

import { CODE, command, dial, listeningRobot } from "./host-rig.js";
import { shows } from "./looks.js";
import { PHONE, openBrowser, screenshot, startVenue, until } from "./rig.js";

let browser;
let folder;
let file;
const cleanUps = [];

before(async () => {
  browser = await openBrowser();
  folder = await mkdtemp(join(tmpdir(), "stackchan-host-"));
  file = join(folder, "stackchan-host.html");
  await command("phone-host", file);
});
after(() => browser.close().finally(() => rm(folder, { recursive: true })));
afterEach(() => browser.closePages().finally(() => Promise.all(cleanUps.splice(0).map((cleanUp) => cleanUp()))));

async function robot(name, options) {
  const started = await listeningRobot(name, options);
  cleanUps.push(started.stop);
  return started;
}

async function open(url, options) {
  return Object.assign(await browser.open(url, { viewport: PHONE, ...options }), { mayAskOtherHosts: true });
}

const press = (scope, name) => scope.getByRole("button", { name, exact: true }).click();
const row = (page, name) => page.locator(".robots li", { hasText: name });

async function say(page, text) {
  await page.getByLabel("Your line").fill(text);
  await press(page, "Say");
}

async function exported(page) {
  const [download] = await Promise.all([page.waitForEvent("download"), press(page, "Export")]);
  const path = join(folder, download.suggestedFilename());
  await download.saveAs(path);
  return { path, ...JSON.parse(await readFile(path, "utf8")) };
}

test("two robots and a phone are a whole system, through a reload and a sleep, and a gateway imports its record", async () => {
  let count = 0;
  const midori = await robot("Midori", { think: ({ replyTo }) => `Number ${++count}, after ${replyTo?.sender.name}.` });
  const ao = await robot("Ao", { firmware: "0.x" });
  const page = await open(`http://127.0.0.1:${midori.port}/`);
  await page.locator("input[type=file]").setInputFiles(file);
  assert.equal(await page.getByLabel("Address").inputValue(), `127.0.0.1:${midori.port}`);
  await screenshot(page, "host-empty");
  await dial(page, midori, "ABCD-2345-WXYZ");
  await dial(page, ao);
  await until("each to answer the other", () => midori.said.some((line) => line.endsWith("after Ao.")) && ao.said.length);
  await shows(page.locator(".record"), "Has waited longest for a turn");
  await shows(row(page, "Ao"), "scripted");

  await say(page, "Midori, <b>who</b> is there?");
  await shows(page.locator(".line", { hasText: "after Guest." }), "Was spoken to");
  await shows(page.locator(".line[data-kind=person]"), "<b>who</b>");
  await screenshot(page, "host-talk");
  await press(row(page, "Ao"), "Mute");
  await press(page, "Stop");
  await page.getByLabel("Your line").fill("Tea");
  await page.reload();
  await shows(row(page, "Ao"), "Muted");
  await shows(page.locator(".state"), "Stopped");
  await shows(page.locator(".record"), "<b>who</b>");
  await press(page, "Make it the topic");
  await shows(page.locator(".state"), "Topic: Tea");
  await press(row(page, "Ao"), "Unmute");
  await press(page, "Go on");

  const returns = () => page.getByText("Midori is back.").count();
  const before = await returns();
  await page.evaluate(() => {
    const now = Date.now;
    Date.now = () => now() + 120_000;
  });
  await until("the phone to dial again", async () => (await returns()) > before);
  const said = count;
  await say(page, "Midori, still there?");
  await until("an answer after the sleep", () => count > said);
  await press(page, "Stop");

  const { path, conversation, records } = await exported(page);
  const decisions = records.filter(({ decision }) => decision);
  assert.ok(decisions.length > 3 && decisions.every(({ decision }) => decision.hostRuntime === "companion"));
  const lines = records.map(({ event }) => event?.content).filter((line) => `${line}`.startsWith("Number"));
  assert.equal(new Set(lines).size, lines.length);

  const venue = await startVenue();
  cleanUps.push(venue.stop);
  const early = join(folder, "early.json");
  const start = { stackchanRecord: 1, conversation, records: records.slice(0, 5) };
  await writeFile(early, `\ufeff${JSON.stringify(start, null, 2).replaceAll("\n", "\r\n")}`, "utf16le");
  assert.match(await command("import", early, "--dir", venue.folder), /Entries added: 5\./);
  await venue.halt();
  assert.match(await command("import", path, "--dir", venue.folder), RegExp(`Entries added: ${records.length - 5}\\.`));
  await venue.restart();
  const entries = (all) => all.map(({ number, event, decision, movement }) => ({ number, event, decision, movement }));
  assert.deepEqual(entries(await venue.records(conversation)), entries(records));
  await writeFile(early, JSON.stringify({ ...start, conversation: "lobby" }));
  await assert.rejects(command("import", early, "--dir", venue.folder), /not a whole record/);
});

test("from a file, in Japanese: a wrong code, a missing one and a bad address each name their cause", async () => {
  const midori = await robot("Midori");
  const page = await open(pathToFileURL(file).href, { locale: "ja-JP" });
  const add = async (address, code) => {
    await page.getByLabel("アドレス").fill(address);
    await page.getByLabel("接続コード").fill(code);
    await press(page, "つなぐ");
  };
  await add("ftp://robot", "");
  await shows(page, "アドレスではありません");
  await add(`１２７．０．０．１：${midori.port}`, "");
  await shows(page, "接続コードが必要です");
  await add(`http://127.0.0.1:${midori.port}/`, "abcd-2345-0000");
  await shows(page, "接続コードが違います");
  await screenshot(page, "host-wrong-code");
  await add(`127.0.0.1:${midori.port}`, "ａｂｃｄー２３４５ーｗｘｙｚ");
  await shows(page.locator(".record"), "Midoriが参加しました");
  assert.equal(await page.locator(".robots li").count(), 1);

  await press(page, "English");
  page.on("dialog", (question) => question.accept());
  await press(page, "New talk");
  await shows(page.locator(".record"), "Midori has joined.");
  await dial(page, await robot("Ao"));
  await page.locator(".line").nth(2).waitFor();
  await say(page, "Ao, do you like tea?");
  await page.locator(".line[data-kind=person] ~ .line").first().waitFor();
  await screenshot(page, "phone-host");
});

test("a phone takes a robot from a gateway with its code, and adding it again takes it back", async () => {
  const venue = await startVenue();
  cleanUps.push(venue.stop);
  const midori = await robot("Midori");
  const add = () => command("robots", "add", `127.0.0.1:${midori.port}`, "--code", CODE, "--dir", venue.folder);
  await add();
  assert.ok(!JSON.stringify(await venue.status()).includes(CODE));
  const page = await open(pathToFileURL(file).href);
  await dial(page, midori);
  await shows(page, "Midori has joined.");
  await until("the gateway to let go", async () => (await venue.status()).devices[0].state === "offline");
  assert.match(await add(), /is connected/);
  await shows(page, "Another host has dialled it.");
});

test("the gateway serves the same page, of under 1 MB compressed, which stops when it cannot store or a second tab opens", async () => {
  const venue = await startVenue();
  cleanUps.push(venue.stop);
  const served = await (await fetch(`${venue.url}/stackchan-host.html`)).text();
  assert.ok(served === (await readFile(file, "utf8")) && gzipSync(served).length < 1_000_000);

  const first = await open(`${venue.url}/host`);
  await dial(first, await robot("Midori"));
  await shows(first, "Midori has joined.");
  const second = await first.context().newPage();
  await second.goto(`${venue.url}/host`);
  await shows(first, "Another tab hosts now");
  await shows(second, "Midori is back.");

  await second.evaluate(() => {
    Storage.prototype.setItem = () => {
      throw new DOMException("no room", "QuotaExceededError");
    };
  });
  await say(second, "The last words");
  await shows(second, "will not store the record");
  assert.ok((await exported(second)).records.some(({ event }) => event?.content === "The last words"));
});
