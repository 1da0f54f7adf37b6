// The console reports only what has happened, and loses nothing that is typed.

import assert from "node:assert/strict";
import { readFile } from "node:fs/promises";
import { test } from "node:test";

import { button, card, join, openConsole, openVenue, press, sheet, submit } from "./console-rig.js";
import { shows } from "./looks.js";
import { connectRobot, loseNextAnswer, screenshot, until } from "./rig.js";

const alert = (page) => page.locator(".refusal");
const seated = async (venue, id) => (await venue.talk(id)).agents.map((it) => `${it.participant.id} ${it.seat}`);

test("robots that are invited to any seat fill the free ones, and one for a taken seat stays", async () => {
  const venue = await openVenue();
  for (const name of ["Ao", "Midori", "Kiiro"]) await join(venue, name);
  const page = await openConsole(venue);
  await press(page, "New conversation");
  await press(sheet(page), "team");
  await submit(page, "Create");
  await press(page, "Invite");
  for (const name of ["Ao", "Midori"]) {
    await sheet(page).getByRole("checkbox", { name }).check();
    await sheet(page).getByLabel(`Seat of ${name}`).selectOption("lead");
  }
  await press(sheet(page), "Invite robots");
  await shows(alert(page), "the seat lead is taken");
  await shows(alert(page), "Midori has not joined, and stays where it was.");
  assert.deepEqual([await seated(venue, "team"), await seated(venue)], [["ao lead"], ["midori null", "kiiro null"]]);

  await sheet(page).getByLabel("Seat of Midori").selectOption("");
  await submit(page, "Invite robots");
  await shows(page, "Midori joined team.");
  await press(page, "Invite");
  await sheet(page).getByRole("checkbox", { name: "Kiiro" }).check();
  await press(sheet(page), "Invite robots");
  await shows(alert(page), "there is no free seat");
  assert.deepEqual([await seated(venue, "team"), await seated(venue)], [["ao lead", "midori writer"], ["kiiro null"]]);
});

test("a double tap approves one robot, and a second with the same name gets a number", async () => {
  const venue = await openVenue();
  for (const agentId of ["a", "b"]) await connectRobot(venue, { agentId, name: "Ao", withCode: false });
  const page = await openConsole(venue);
  const approve = button(page, "Approve Ao");
  await until("both", async () => (await approve.count()) === 2);
  const { x, y } = await approve.first().boundingBox();
  // Each tap carries its own time, so that a slow machine cannot make two single taps of them.
  const input = await page.context().newCDPSession(page);
  const began = Date.now() / 1000;
  async function tap(timestamp) {
    for (const type of ["mousePressed", "mouseReleased"]) {
      await input.send("Input.dispatchMouseEvent", { type, x: x + 20, y: y + 20, button: "left", clickCount: 1, timestamp });
    }
  }
  let approvals = 0;
  page.on("request", (request) => (approvals += Number(request.postDataJSON()?.command === "approve")));
  await tap(began);
  await shows(page, "Ao is in.");
  assert.equal((await approve.boundingBox()).y, y, "the other's button is now under the finger");
  await tap(began + 0.2);
  await page.waitForResponse("**/api/v1/query");
  assert.deepEqual([approvals, (await venue.device("b")).state], [1, "pending"]);

  await press(page, "Approve Ao");
  await shows(page, "Ao is in as Ao 2");
  assert.deepEqual((await venue.status()).devices.map(({ name }) => name), ["Ao", "Ao 2"]);
});

test("the timeline has every action of the operator, and blames no robot for one", async () => {
  const venue = await openVenue();
  await join(venue, "Ao", { answer: () => "On and on and on. ".repeat(10), autoPlay: false });
  await join(venue, "Midori", { answer: () => undefined });
  const page = await openConsole(venue);
  await venue.control({ action: "topic", topic: "Trains" });
  await press(page, "Give Ao the floor");
  await shows(card(page, "Now"), "Ao is speaking");
  await press(page, "Skip");
  for (const end of ["Stop everything", "Mute Midori"]) {
    await press(page, "Give Midori the floor");
    await shows(card(page, "Now"), "Midori is thinking");
    await shows(page.locator(".member", { hasText: "Midori" }), "Thinking");
    await press(page, end);
    if (end === "Stop everything") await press(page, "Resume");
    await shows(card(page, "Now"), "Nobody is speaking");
  }
  await shows(page, "The turn of Midori ended");
  const timeline = (await page.locator(".entry:not(.message) .byline > p").allTextContents()).reverse();
  assert.deepEqual(timeline.filter((text) => /^Operator|^The turn|could not/.test(text)), [
    "Operator set the topic: Trains",
    "Operator gave Ao the floor.",
    "Operator skipped a line of Ao.",
    "Operator gave Midori the floor.",
    "Operator pressed the stop button.",
    "The turn of Midori was cut off by a stop",
    "Operator lifted the silence.",
    "Operator gave Midori the floor.",
    "Operator muted Midori.",
    "The turn of Midori ended, since it was muted",
  ]);
  assert.equal((await venue.agent("midori")).misses, 0);
  await screenshot(page, "console-deeds");
});

test("a line that will not be said is not called said, and one whose answer is lost is said once", async () => {
  const venue = await openVenue({ charter: "band: booth\nhost: { type: operator }\nsafety: { blocked: [password] }" });
  const ao = await join(venue, "Ao");
  const page = await openConsole(venue);
  const line = page.getByLabel("Your line");
  const say = (text) => line.fill(text).then(() => line.press("Enter"));
  const isEmpty = () => until("an empty field", async () => (await line.inputValue()) === "");
  await say("The password is 1234");
  await shows(alert(page), "It has a blocked word");
  await isEmpty();
  await venue.control({ action: "pause" });
  await say("Anyone?");
  await shows(alert(page), "The talk was paused");
  assert.equal(await page.locator(".news p").count(), 0);
  await isEmpty();
  await venue.control({ action: "start" });

  await loseNextAnswer(page);
  await say("Once");
  await shows(alert(page), "No answer from the gateway");
  await ao.waitFor(({ type, text }) => type === "play" && text === "Once");
  await venue.restart();
  await page.reload();
  assert.equal(await line.inputValue(), "Once");
  await line.press("Enter");
  await shows(page, "Sent to the talk.");
  await isEmpty();
  assert.equal((await venue.records("booth")).filter(({ event }) => event?.content === "Once").length, 1);
  assert.deepEqual(ao.frames.filter(({ type }) => type === "play").map(({ text }) => text), ["Once"]);

  await venue.control({ action: "end" });
  await say("Too late");
  await shows(alert(page), "“Reopen” opens it again");
});

test("at 320 pixels all is in reach and names stay whole, and a speaker with no voice is refused", async () => {
  const voice = "voicevox-on-the-laptop-behind-the-booth";
  const venue = await openVenue({ config: `[[voice]]\nname = "${voice}"\ncommand = ["true"]\n` });
  await join(venue, "Ao", { name: "Featherstonehaugh Junior" });
  const page = await openConsole(venue, { viewport: { width: 320, height: 640 } });
  const settings = "Settings of Featherstonehaugh Junior";
  const faults = () =>
    page.locator(".panel[data-current] .member").evaluate((row) => {
      const edge = row.closest(".card").getBoundingClientRect().right;
      const word = document.createRange();
      word.setStart(row.querySelector("strong").firstChild, 0);
      word.setEnd(row.querySelector("strong").firstChild, "Featherstonehaugh".length);
      const outside = [...row.querySelectorAll("*")].filter((node) => node.getBoundingClientRect().right > edge);
      return { outside: outside.length, rowsOfOneWord: word.getClientRects().length };
    });
  assert.deepEqual(await faults(), { outside: 0, rowsOfOneWord: 1 });
  await page.locator(".panel[data-current] .member").scrollIntoViewIfNeeded();
  await screenshot(page, "console-320-talk");

  await press(page, "Robots");
  await press(page, settings);
  await sheet(page).getByLabel("Speaker").fill("3");
  await press(sheet(page), "Save");
  await shows(alert(page), "Choose the “Voice”");
  await sheet(page).getByLabel("Voice").selectOption(voice);
  await submit(page, "Save");
  assert.equal((await venue.device("ao")).settings.voice, `${voice}:3`);
  await shows(page, `${voice}:3`);
  assert.deepEqual(await faults(), { outside: 0, rowsOfOneWord: 1 });
  await screenshot(page, "console-320-robots");
});

test("a transcript has a long JSON message whole", async () => {
  const venue = await openVenue();
  const ao = await join(venue, "Ao");
  const content = { parts: Array.from({ length: 100 }, (_, n) => `part ${n}`) };
  await ao.write({ contentType: "application/json", content });
  const page = await openConsole(venue);
  await press(page, "Export");
  const [file] = await Promise.all([page.waitForEvent("download"), submit(page, "Download")]);
  assert.ok((await readFile(await file.path(), "utf8")).includes(JSON.stringify(content)));
});

test("a charter's mistake comes in the reader's language, and Back and a reload keep what was typed", async () => {
  const venue = await openVenue();
  const page = await openConsole(venue, { locale: "ja-JP" });
  const charter = sheet(page).locator("#charter");
  const create = () => press(sheet(page), "作成する");
  await press(page, "新規の会話");
  for (const [text, mistake] of [["band:", "1 行目: band: lobby のような"], ["band: a\nlimits:\n\tpause_ms: 1", "3 行目: この行にタブ"]]) {
    await charter.fill(text);
    await create();
    await shows(alert(page), mistake);
  }

  const typed = 'band: tea\nlimits: { robot_turns: "20" }';
  await charter.fill(typed);
  await page.goBack();
  await sheet(page).waitFor({ state: "detached" });
  await page.reload();
  await press(page, "新規の会話");
  assert.equal(await charter.inputValue(), typed);
  await create();
  await until("the conversation", () => venue.talk("tea"));
  await sheet(page).waitFor({ state: "detached" });
  await press(page, "新規の会話");
  assert.equal(await charter.inputValue(), "");
});

test("an open QR code follows a renewal, and says so when visitors are shut out", async () => {
  const venue = await openVenue();
  const page = await openConsole(venue);
  await press(page, "QR code for visitors");
  await venue.command({ command: "setStage", renewKey: true });
  const { robot } = await venue.query({ query: "links" });
  await until("the new link", async () => (await sheet(page).getByLabel("Link").inputValue()) === robot.url);
  await venue.command({ command: "setStage", visitors: false });
  await shows(sheet(page), "no longer lets anyone in");
  assert.equal(await page.locator(".qr").count(), 0);
});
