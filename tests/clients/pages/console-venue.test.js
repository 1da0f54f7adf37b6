// The console's care of a venue: who may open it, its robots, its connections and its links.

import assert from "node:assert/strict";
import { test } from "node:test";

import { amend, browser, card, join, openConsole, openVenue, press, serve, sheet, submit } from "./console-rig.js";
import { drawnQr, hasFocus, shows } from "./looks.js";
import { PHONE, connectRobot, until } from "./rig.js";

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
  await sheet(page).getByLabel("Place in the row").clear();
  await submit(page, "Save");
  assert.equal((await venue.device("ao")).settings.position, null);

  await press(page, "Settings of Sora");
  await press(sheet(page), "Revoke");
  await shows(sheet(page), "Revoke Sora?");
  assert.equal((await venue.device("ao")).state, "connected");
  await submit(page, "Revoke");
  await robot.waitFor(({ code }) => code === "revoked");
});

test("a problem that a robot's adapter has found is shown, as text, for as long as it lasts", async () => {
  const venue = await openVenue();
  await join(venue, "Ao");
  const page = await openConsole(venue);
  let problem = "<b>It has no key for its voice.</b> Set one on its page.";
  await amend(page, "status", ({ devices }) => Object.assign(devices[0], { problem }));
  await shows(card(page, "Needs a hand"), problem);
  problem = null;
  await card(page, "Needs a hand").waitFor({ state: "detached" });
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
  assert.deepEqual(await drawnQr(page.locator(".qr path"), qr.length), qr);
  await submit(page, "Close");

  await page.getByRole("switch", { name: "Let visitors", checked: true }).click();
  await page.getByRole("switch", { name: "Let visitors", checked: false }).waitFor();
  assert.equal((await links()).robot, null);
  await press(page, "Renew links");
  await submit(page, "Renew");
  assert.notEqual((await links()).stage.url, venue.links.stage);
  assert.equal(await link.getAttribute("href"), (await links()).stage.url);
});
