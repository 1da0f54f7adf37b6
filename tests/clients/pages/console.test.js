// The console in Chromium, judged by what happens at the gateway and its robots.

import assert from "node:assert/strict";
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { after, afterEach, before, test } from "node:test";

import { PHONE, connectRobot, openBrowser, startVenue, until } from "./rig.js";

/** With the operator as host, nothing is said that a test has not asked for. */
const CHARTER = `
band: booth
language: en
host: { type: operator }
approvals: [shutdown]
`;
/** Wide enough for all panels at once. */
const LAPTOP = { width: 1366, height: 768 };
const JAPANESE = /[\p{Script=Hiragana}\p{Script=Katakana}\p{Script=Han}]/u;

let browser;
const cleanUps = [];

before(async () => (browser = await openBrowser()));
after(() => browser.close());
afterEach(async () => {
  try {
    await browser.closePages();
  } finally {
    for (const cleanUp of cleanUps.splice(0).reverse()) await cleanUp();
  }
});

async function openVenue(options) {
  const venue = await startVenue({ charter: CHARTER, ...options });
  cleanUps.push(venue.stop);
  return Object.assign(venue, {
    control: (control) => venue.command({ command: "control", conversation: "booth", ...control }),
    talk: async (id = "booth") => (await venue.status()).conversations.find((talk) => talk.id === id),
    agent: async (id) => (await venue.talk()).agents.find(({ participant }) => participant.id === id),
    device: async (id) => (await venue.status()).devices.find(({ agent }) => agent === id),
  });
}

async function join(venue, name, options) {
  const robot = await connectRobot(venue, { agentId: name.toLowerCase(), name, ...options });
  await robot.waitFor(({ type }) => type === "joined");
  /** Sends an event outside a turn. */
  robot.write = async (fields) => {
    const eventId = randomUUID();
    robot.send({ type: "event", event: { conversationId: "booth", eventId, ...fields } });
    const answer = await robot.waitFor((frame) => frame.eventId === eventId);
    assert.equal(answer.type, "ack", answer.message);
  };
  return robot;
}

async function openConsole(venue, options) {
  const page = await browser.open(venue.links.console, { viewport: LAPTOP, reducedMotion: true, ...options });
  await page.locator(".panels").waitFor();
  return page;
}

/** A server of the test's own on the loopback address. Resolves to its host and port. */
async function serve(listener) {
  const server = createServer(listener).listen(0, "127.0.0.1");
  await once(server, "listening");
  cleanUps.push(() => server.close().closeAllConnections());
  return `127.0.0.1:${server.address().port}`;
}

/** Changes the gateway's answers to one query, for what it takes a homeserver or real hardware to bring about. */
function amend(page, name, edit) {
  return page.route("**/api/v1/query", async (route) => {
    if (route.request().postDataJSON().query !== name) return route.fallback();
    const json = await route.fetch().then((response) => response.json()).catch(() => null);
    if (!json) return;
    edit(json);
    await route.fulfill({ json });
  });
}

const button = (scope, name) => scope.getByRole("button", { name, exact: true });
const press = (scope, name) => button(scope, name).click();
const card = (page, name) => page.getByRole("region", { name, exact: true });
const sheet = (page) => page.getByRole("dialog");
const shows = (scope, text) => scope.getByText(text).first().waitFor();
const hasFocus = (locator) => locator.evaluate((node) => node === document.activeElement);

async function submit(page, name) {
  await press(sheet(page), name);
  await sheet(page).waitFor({ state: "detached" });
}

async function download(page, format, { withPrivate = false } = {}) {
  await press(page, "Export");
  await sheet(page).getByLabel("Format").selectOption(format);
  await sheet(page).getByLabel("Include private").setChecked(withPrivate);
  const [file] = await Promise.all([page.waitForEvent("download"), submit(page, "Download")]);
  assert.match(file.suggestedFilename(), new RegExp(`^booth-[\\d-]+\\.${format}$`));
  return readFile(await file.path(), "utf8");
}

test("only the operator's token opens it, and the token does not stay in the address", async () => {
  const venue = await openVenue();
  const page = await browser.open(`${venue.url}/console`, { viewport: PHONE });
  const token = page.getByLabel("Operator's token");
  const stageKey = new URL(venue.links.stage).hash.split("=")[1];
  await token.fill(stageKey);
  await token.press("Enter");
  await shows(page.getByRole("alert"), "did not accept that token");
  assert.equal(await page.getByText("booth").count(), 0);
  assert.ok(await hasFocus(token));

  await token.fill(` "${venue.token}",`);
  await token.press("Enter");
  await card(page, "Now").waitFor();
  await page.reload();
  await press(page, "Venue");
  await press(page, "Sign out");
  await press(sheet(page), "Sign out");
  await token.waitFor();

  await page.goto(venue.links.console);
  await card(page, "Now").waitFor();
  assert.equal(page.url(), `${venue.url}/console`);
});

test("another site's page can drive neither the API nor the feed, even with the token", async () => {
  const venue = await openVenue();
  const site = await serve((_, response) => response.setHeader("content-type", "text/html").end("<p>Elsewhere</p>"));
  const page = await browser.open(`http://${site}/`);
  page.mayAskOtherHosts = true;
  const attempt = () =>
    page.evaluate(async ({ url, token }) => {
      const call = { method: "POST", headers: { authorization: `Bearer ${token}` } };
      const body = JSON.stringify({ command: "silence", on: true });
      await fetch(`${url}/api/v1/command`, { ...call, body, mode: "no-cors" });
      const api = await fetch(`${url}/api/v1/command`, { ...call, body }).then(({ ok }) => ok, () => false);
      const socket = new WebSocket(`${url.replace("http", "ws")}/api/v1/stage`);
      const feed = await new Promise((resolve) => {
        socket.onopen = () => resolve(true);
        socket.onclose = () => resolve(false);
      });
      return { api, feed };
    }, { url: venue.url, token: venue.token });

  assert.deepEqual(await attempt(), { api: false, feed: false });
  // The browser has stopped those calls itself. The gateway must too.
  const headers = { authorization: `Bearer ${venue.token}`, origin: `http://${site}` };
  const body = JSON.stringify({ command: "silence", on: true });
  assert.equal((await fetch(`${venue.url}/api/v1/command`, { method: "POST", headers, body })).status, 403);
  assert.equal((await venue.status()).silenced, false);

  await page.goto(`${venue.url}/console`);
  assert.deepEqual(await attempt(), { api: true, feed: true });
});

test("a robot is approved, set up, tested and revoked", async () => {
  const venue = await openVenue({ config: '[[voice]]\nname = "choir"\ncommand = ["false"]\n' });
  const robot = await connectRobot(venue, { agentId: "ao", name: "Ao", ghost: false, withCode: false });
  const page = await openConsole(venue);
  await press(page, "Approve Ao");
  await robot.waitFor(({ type }) => type === "welcome");

  await press(page, "Settings of Ao");
  await sheet(page).getByLabel("Name").fill("Sora");
  await sheet(page).getByLabel("Ghost").selectOption("scripted");
  await sheet(page).getByLabel("Persona").fill("Loves trains");
  await sheet(page).getByLabel("Voice").selectOption("choir");
  await sheet(page).getByLabel("Speaker").fill("１４");
  await sheet(page).getByLabel("Place in the row").fill("2");
  await submit(page, "Save");
  const { name, ghost, persona, voice, position } = (await venue.device("ao")).settings;
  assert.deepEqual([name, ghost, persona, voice, position], ["Sora", "scripted", "Loves trains", "choir:14", 2]);

  await press(page, "Test Sora");
  await shows(page, "Sora has spoken.");
  assert.ok(robot.frames.some(({ type }) => type === "play"));

  await press(page, "Settings of Sora");
  assert.equal(await sheet(page).getByLabel("Speaker").inputValue(), "14");
  await press(sheet(page), "Revoke");
  await shows(sheet(page), "Revoke Sora?");
  assert.equal((await venue.device("ao")).state, "connected");
  await submit(page, "Revoke");
  await robot.waitFor(({ code }) => code === "revoked");
});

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

test("with the gateway down it says so, keeps what was typed, and gets a failed stop through later", async () => {
  const venue = await openVenue();
  const page = await openConsole(venue, { viewport: PHONE });
  await page.getByLabel("Your line").fill("Half a tho");
  await venue.halt();
  await press(page, "Say");
  await shows(page.getByRole("alert"), "It may not have been done");
  await press(page, "Stop everything");
  await shows(page.getByRole("alert"), "The stop did NOT get through!");
  await shows(page.getByRole("alert"), "Reconnecting");

  await venue.restart();
  await shows(page, "The venue is silenced");
  assert.equal((await venue.status()).silenced, true);
  await page.getByText("Reconnecting").waitFor({ state: "detached" });
  await join(venue, "Ao");
  await shows(card(page, "Participants"), "Ao");
  assert.equal(await page.getByLabel("Your line").inputValue(), "Half a tho");
});

test("it is run by keyboard, and news takes neither focus nor caret", async () => {
  const venue = await openVenue();
  await join(venue, "Ao");
  const page = await openConsole(venue);
  async function tabTo(target) {
    for (let tabs = 0; !(await hasFocus(target)); tabs++) {
      assert.ok(tabs < 30, `Tab does not reach ${target}`);
      await page.keyboard.press("Tab");
    }
  }
  await page.keyboard.press("Tab");
  assert.ok(await hasFocus(button(page, "Stop everything")));

  await tabTo(button(page, "Grants of Ao"));
  await page.keyboard.press("Enter");
  await tabTo(page.getByRole("switch", { name: "May speak" }));
  await page.keyboard.press("Space");
  await page.getByRole("switch", { name: "May speak", checked: false }).waitFor();
  await page.keyboard.press("Escape");
  assert.ok(await hasFocus(button(page, "Grants of Ao")));

  await tabTo(page.getByLabel("Your line"));
  await page.keyboard.type("Hello all");
  for (let left = " all".length; left > 0; left--) await page.keyboard.press("ArrowLeft");
  const midori = await join(venue, "Midori");
  await midori.write({ act: "request", targets: ["ao"], content: "Tea?" });
  await card(page, "Open requests").waitFor();
  await page.keyboard.type(" to you\n");
  await midori.waitFor(({ event }) => event?.content === "Hello to you all");

  await page.keyboard.press("Alt+s");
  await until("silence", async () => (await venue.status()).silenced);
});

test("a robot that drops out is named, with advice for its kind", async () => {
  const venue = await openVenue();
  const ao = await join(venue, "Ao", { card: { endpointKind: "moddable" } });
  const phone = await join(venue, "Momo", { card: { endpointKind: "phoneCompanion" } });
  const factory = await join(venue, "Kiiro");
  const page = await openConsole(venue, { viewport: PHONE });
  await Promise.all([ao.close(), phone.close(), factory.close()]);
  await page.getByRole("button", { name: /Ao: dropped out .* \(and 2 more\)/ }).click();
  await amend(page, "status", ({ devices }) => (devices.find(({ agent }) => agent === "kiiro").isFactory = true));
  const trouble = (name) => page.locator(".trouble", { has: page.getByText(name, { exact: true }) });
  await shows(trouble("Ao"), "The MOD reconnects by itself");
  await shows(trouble("Momo"), "Wake the phone");
  await shows(trouble("Kiiro"), "Tap its face");
  await join(venue, "Ao");
  await trouble("Ao").waitFor({ state: "detached" });
});

test("a robot whose ghost keeps failing is pointed out", async () => {
  const venue = await openVenue();
  await join(venue, "Ao", { answer: () => ({ act: "failure" }) });
  for (const misses of [1, 2]) {
    await venue.control({ action: "next", agent: "ao" });
    await until("a failed turn", async () => (await venue.agent("ao")).misses === misses);
  }
  const page = await openConsole(venue);
  await shows(page.locator(".trouble"), "missed 2 turns in a row");
  await shows(page.locator(".entry"), "Ao could not answer");
});

test("it shows the link, the homeserver and other venues, and follows a room", async () => {
  const appservice = await serve((_, response) => response.writeHead(503).end());
  const venue = await openVenue({ config: `[gateway]\nlink = "ws://${appservice}/link#token"\n` });
  const page = await openConsole(venue);
  const connection = (name) => card(page, "Connections").getByRole("listitem").filter({ hasText: name });
  await shows(connection("Link to Matrix"), "Down");

  await press(page, "Invite");
  await sheet(page).getByLabel("Matrix ID").fill("＠alice:example.org ");
  await sheet(page).getByLabel("As a moderator").check();
  const [invitation] = await Promise.all([page.waitForRequest("**/command"), press(page, "Invite user")]);
  const expected = { command: "inviteUser", conversation: "booth", user: "@alice:example.org", moderator: true };
  assert.deepEqual(invitation.postDataJSON(), expected);
  await shows(page.getByRole("alert"), "there is no link to the appservice");
  await submit(page, "Close");

  const awaited = async () => Object.keys((await venue.status()).link.awaitedRooms);
  await press(page, "New conversation");
  await sheet(page).getByLabel("Room address").fill("＃tea：example.org");
  await submit(page, "Follow");
  assert.deepEqual(await awaited(), ["#tea:example.org"]);
  await press(page, "Leave #tea:example.org");
  await submit(page, "Leave");
  assert.deepEqual(await awaited(), []);

  await amend(page, "status", ({ link, conversations }) => {
    Object.assign(link, { up: true, homeserverProblem: "it rejects the token" });
    conversations[0].venues = [{ name: "osaka", isHome: false, isReachable: false, silentMs: 180_000 }];
  });
  await shows(connection("Homeserver"), "it rejects the token");
  await shows(card(page, "Other venues").getByRole("listitem"), /osaka.*Out of reach.*3\smin ago/);
});

test("it shows the stage's link, shuts visitors out, and renews the links", async () => {
  const venue = await openVenue();
  const page = await openConsole(venue);
  const links = () => venue.query({ query: "links" });
  const link = page.getByRole("link", { name: "Open the stage" });
  assert.equal(await link.getAttribute("href"), venue.links.stage);

  await press(page, "QR code for visitors");
  const { qr } = (await links()).robot;
  const drawn = await page.locator(".qr path").evaluate((path, size) => {
    const modules = [...Array(size).keys()];
    return modules.map((y) => modules.map((x) => +path.isPointInFill(new DOMPoint(x + 0.5, y + 0.5))).join(""));
  }, qr.length);
  assert.deepEqual(drawn, qr);
  await submit(page, "Close");

  await page.getByRole("switch", { name: "Let visitors", checked: true }).click();
  await page.getByRole("switch", { name: "Let visitors", checked: false }).waitFor();
  assert.equal((await links()).robot, null);
  await press(page, "Renew links");
  await submit(page, "Renew");
  assert.notEqual((await links()).stage.url, venue.links.stage);
  assert.equal(await link.getAttribute("href"), (await links()).stage.url);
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

test("names and lines stay text, and a deleted line goes", async () => {
  const venue = await openVenue();
  const markup = "<img src=x onerror=alert(1)><b>";
  await join(venue, markup, { agentId: "ao" });
  await venue.control({ action: "topic", topic: `${markup}topic` });
  await venue.control({ action: "say", text: `${markup}line${"w".repeat(300)}` });
  const page = await openConsole(venue, { viewport: PHONE });
  await shows(card(page, "Now"), `${markup}topic`);
  for (const tab of ["Talk", "Robots", "Timeline"]) {
    await press(page, tab);
    await shows(page.locator(".panel:visible"), markup);
    assert.ok(await page.locator(".panel:visible").evaluate((panel) => panel.scrollWidth <= panel.clientWidth), tab);
  }
  await shows(page.locator(".said"), `${markup}line`);
  assert.equal(await page.locator("img, b").count(), 0);

  await amend(page, "log", ({ records }) => {
    for (const { event } of records) Object.assign(event ?? {}, { redacted: true, content: "" });
  });
  await page.evaluate(() => document.dispatchEvent(new Event("visibilitychange")));
  await shows(page.locator(".said"), "(deleted)");
});

test("it speaks the browser's language, and remembers the other once chosen", async () => {
  const venue = await openVenue();
  await join(venue, "Ao", { answer: () => "Hello." });
  await venue.control({ action: "next", agent: "ao" });
  const page = await openConsole(venue, { locale: "ja-JP" });
  await shows(page.locator(".entry"), "オペレーターか司会が指名したため");
  await button(page, "すべて止める").waitFor();
  assert.equal(await page.locator("html").getAttribute("lang"), "ja");
  for (const label of await page.locator(".panels :is(h2, .button, .toggle)").all()) {
    assert.match((await label.getAttribute("aria-label")) ?? (await label.textContent()), JAPANESE);
  }

  await press(page, "English");
  await button(page, "Stop everything").waitFor();
  await page.reload();
  await shows(page.locator(".entry"), "Was given the floor");
  assert.doesNotMatch(await page.locator(".panels").ariaSnapshot(), JAPANESE);
});

test("nothing moves for one who asks for reduced motion", async () => {
  const venue = await openVenue();
  await join(venue, "Ao", { answer: () => "On and on and on. ".repeat(10), autoPlay: false });
  await venue.control({ action: "next", agent: "ao" });
  const page = await openConsole(venue, { reducedMotion: false });
  await shows(page, "Ao is speaking");
  const animations = () => page.evaluate(() => document.getAnimations().length);
  assert.ok((await animations()) > 0);
  await page.emulateMedia({ reducedMotion: "reduce" });
  assert.equal(await animations(), 0);
});
