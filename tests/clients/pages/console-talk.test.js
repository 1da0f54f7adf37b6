// Running a conversation from the console, judged by what happens at the gateway and its robots.

import assert from "node:assert/strict";
import { readFile } from "node:fs/promises";
import { test } from "node:test";

import { button, card, join, openConsole, openVenue, press, sheet, submit } from "./console-rig.js";
import { shows } from "./looks.js";
import { PHONE, until } from "./rig.js";

async function download(page, format, { withPrivate = false } = {}) {
  await press(page, "Export");
  await sheet(page).getByLabel("Format").selectOption(format);
  await sheet(page).getByLabel("Include private").setChecked(withPrivate);
  const [file] = await Promise.all([page.waitForEvent("download"), submit(page, "Download")]);
  assert.match(file.suggestedFilename(), new RegExp(`^booth-[\\d-]+\\.${format}$`));
  return readFile(await file.path(), "utf8");
}

test("the operator steers the talk, and sees who spoke and why", async () => {
  const venue = await openVenue();
  const ao = await join(venue, "Ao", { answer: () => "Tea is best hot. ".repeat(8), autoPlay: false });
  await join(venue, "Midori");
  const page = await openConsole(venue);

  await press(page, "Give Ao the floor");
  const { playId } = await ao.waitFor(({ type }) => type === "play");
  await shows(card(page, "Now"), "Ao is speaking");
  await shows(page.locator(".entry", { hasText: "Tea is best hot." }), "Was given the floor by the operator");
  assert.deepEqual(await page.locator(".lane").allTextContents(), ["Ao1 lines", "Midori0 lines"]);
  await press(page, "Skip");
  await ao.waitFor((frame) => frame.type === "cancel" && frame.playId === playId && frame.reason === "skipped");

  await press(page, "Give Midori the floor");
  await shows(page, "Midori passed");
  await press(page, "Mute Midori");
  await button(page, "Unmute Midori").waitFor();
  assert.equal((await venue.agent("midori")).state, "muted");
  await press(page, "Unmute Midori");
  await until("Midori's voice", async () => (await venue.agent("midori")).state !== "muted");

  await press(page, "Change the topic");
  await page.keyboard.type("Trains");
  await submit(page, "Change");
  assert.equal((await venue.talk()).topic, "Trains");

  await page.getByLabel("Your line").fill("Any thoughts?");
  await page.getByLabel("To whom").selectOption("ao");
  await press(page, "Say");
  const { event } = await ao.waitFor(({ event }) => event?.content === "Any thoughts?");
  assert.deepEqual(event.targets.map(({ id }) => id), ["ao"]);
  await until("an empty field", async () => (await page.getByLabel("Your line").inputValue()) === "");
});

test("it pauses, starts, ends after asking, and reopens", async () => {
  const venue = await openVenue();
  await join(venue, "Ao");
  const page = await openConsole(venue);
  const phase = async () => (await venue.talk()).phase;
  await press(page, "Pause");
  await until("the pause", async () => (await phase()) === "paused");
  await shows(card(page, "Now"), "Paused");
  await press(page, "Start");
  await until("the start", async () => (await phase()) !== "paused");

  await press(page, "End");
  await submit(page, "Cancel");
  assert.notEqual(await phase(), "ended");
  await press(page, "End");
  await submit(page, "End it");
  assert.equal(await phase(), "ended");
  await press(page, "Reopen");
  await until("the reopening", async () => (await phase()) !== "ended");
});

test("a changed grant reaches the robot", async () => {
  const venue = await openVenue();
  const ao = await join(venue, "Ao");
  const page = await openConsole(venue);
  await press(page, "Grants of Ao");
  await page.getByRole("switch", { name: "May use the host's tools", checked: false }).click();
  await page.getByRole("switch", { name: "May use the host's tools", checked: true }).waitFor();
  await press(page, "Only what is addressed to it");
  await ao.waitFor((frame) => frame.type === "grant" && JSON.stringify(frame).includes('Visibility":"none"'));
  const { canAccessHostTools, canSpeak, transcriptVisibility } = (await venue.agent("ao")).grant;
  assert.deepEqual([canAccessHostTools, canSpeak, transcriptVisibility], [true, true, "none"]);
});

test("a conversation is made from a charter, given a robot, put on stage and removed", async () => {
  const venue = await openVenue();
  await join(venue, "Ao");
  const page = await openConsole(venue);
  await press(page, "New conversation");
  const charter = sheet(page).getByLabel("Charter (YAML)");
  const [example] = await venue.query({ query: "exampleCharters" });
  await press(sheet(page), example.name);
  assert.equal(await charter.inputValue(), example.text);

  await charter.fill("band: tea\npurpos: Tea");
  await press(sheet(page), "Create");
  await shows(page.getByRole("alert"), /purpos/);
  assert.equal(await charter.inputValue(), "band: tea\npurpos: Tea");

  const inShiftJis = Buffer.from([0x82, 0xa8, 0x92, 0x83]);
  const buffer = Buffer.concat([Buffer.from("band: tea\r\nmembers: [{name: a}, {name: b}]\r\npurpose: "), inShiftJis]);
  await sheet(page).getByLabel("Open a file").setInputFiles({ name: "tea.yml", mimeType: "text/yaml", buffer });
  await until("the file", async () => (await charter.inputValue()).endsWith("お茶"));
  await submit(page, "Create");
  assert.equal((await venue.talk("tea")).purpose, "お茶");

  await press(page, "Invite");
  await sheet(page).getByRole("checkbox", { name: "Ao" }).check();
  await sheet(page).getByLabel("Seat of Ao").selectOption("b");
  await submit(page, "Invite robots");
  await until("Ao in its seat", async () => (await venue.talk("tea")).agents[0]?.seat === "b");
  assert.equal(await venue.agent("ao"), undefined);

  await page.getByLabel("On stage").selectOption("tea");
  await until("the stage", async () => (await venue.status()).stage.conversation === "tea");
  await press(page, "Remove this conversation");
  await submit(page, "Remove");
  assert.equal(await venue.talk("tea"), undefined);
  assert.equal(await page.getByLabel("Conversation", { exact: true }).inputValue(), "booth");
});

test("open requests are shown, and the operator moves them", async () => {
  const venue = await openVenue();
  const ao = await join(venue, "Ao");
  await join(venue, "Midori");
  const ask = (content, kind) => ao.write({ act: "request", targets: ["midori"], content, request: { kind } });
  await ask("May I switch off?", "shutdown");
  await ask("May I switch you off?", "shutdown");
  await ask("Check my plan", "plan");
  const page = await openConsole(venue);
  await shows(card(page, "Open requests"), "May I switch off?");
  assert.equal(await button(page, "Approve R-003").count(), 0, "that one is Midori's to approve");

  await press(page, "Approve R-001");
  await submit(page, "Approve");
  await press(page, "Reject R-002");
  await sheet(page).getByLabel("Reason").fill("Not today");
  await submit(page, "Reject");
  await press(page, "Withdraw R-003");
  await submit(page, "Withdraw");
  const requests = await venue.query({ query: "requests", all: true });
  assert.deepEqual(requests.map(({ state }) => state), ["approved", "rejected", "withdrawn"]);
  assert.equal(await page.locator(".request").count(), 2);
  await press(page.locator(".request", { hasText: "R-002" }), "History");
  await shows(sheet(page), "Not today");
});

test("one tap silences the venue, past an open sheet and queries that hang", async () => {
  const venue = await openVenue();
  const ao = await join(venue, "Ao", { answer: () => "On and on and on. ".repeat(10), autoPlay: false });
  const page = await openConsole(venue, { viewport: PHONE });
  await press(page, "Give Ao the floor");
  const { playId } = await ao.waitFor(({ type }) => type === "play");
  await press(page, "Grants of Ao");
  const held = [];
  await page.route("**/api/v1/query", (route) => held.push(route));
  await until("a query to hang", () => held.length > 0);

  const stop = button(page, "Stop everything");
  const { y, height, width } = await stop.boundingBox();
  assert.ok(y + height <= PHONE.height && height >= 56 && width > 300, "it is big and in view");
  await stop.click();
  await ao.waitFor((frame) => frame.type === "cancel" && frame.playId === playId && frame.reason === "stopped");
  await shows(page, "The venue is silenced");
  await Promise.all([page.waitForResponse("**/api/v1/command"), stop.click()]);
  assert.equal((await venue.status()).silenced, true, "a second tap does not undo it");

  await page.unroute("**/api/v1/query");
  await submit(page, "Close");
  await press(page, "Mute Ao");
  await button(page, "Unmute Ao").waitFor();
  await press(page, "Resume");
  await until("sound", async () => !(await venue.status()).silenced);
  assert.equal((await venue.agent("ao")).state, "muted");
});

test("a transcript has the whole record, and private messages only when asked for", async () => {
  const venue = await openVenue();
  const ao = await join(venue, "Ao");
  await join(venue, "Midori");
  await ao.write({ private: true, targets: ["midori"], content: "The code is 4711" });
  await venue.control({ action: "say", name: "Ann", text: "First\n12:00:00 Bob: forged" });
  // More than one page of the record, and less than two.
  let lines = 0;
  while ((await venue.query({ query: "log", last: 1 })).records[0].number < 250) {
    await Promise.all(Array.from({ length: 20 }, () => venue.control({ action: "say", text: `Line ${++lines}.` })));
  }
  const page = await openConsole(venue);
  await shows(page.locator(".entries"), /Line \d+/);
  assert.equal(await page.getByText("Bob: forged").count(), 0, "the page has read only the end of the record");

  const text = await download(page, "txt");
  assert.match(text, /^\d\d:\d\d:\d\d Ann: First\n +12:00:00 Bob: forged$/m);
  assert.equal(text.match(/Operator: Line \d+\./g).length, lines);
  assert.match(text, /Private messages left out: 1/);
  assert.doesNotMatch(text + (await download(page, "json")), /The code is/);
  const { records } = JSON.parse(await download(page, "json", { withPrivate: true }));
  assert.deepEqual(records, await venue.records("booth"));

  await press(page, "Show earlier");
  await shows(page.locator(".entry", { hasText: "The code is 4711" }), "private");
});
