// Whom the console lets in, and with what powers: the join code, and other venues' agents that ask for a yes.

import assert from "node:assert/strict";
import { test } from "node:test";

import { amend, button, card, join, openConsole, openVenue, press, sheet, submit } from "./console-rig.js";
import { shows } from "./looks.js";
import { PHONE, connectRobot, screenshot } from "./rig.js";

test("a renewed join code is shown and admits robots, the old one does not, and paired robots stay", async () => {
  const venue = await openVenue();
  await join(venue, "Ao");
  const page = await openConsole(venue);
  async function shownCode() {
    await press(page, "Show the code");
    const code = await sheet(page).getByLabel("Code", { exact: true }).inputValue();
    await press(sheet(page), "Close");
    return code;
  }
  assert.equal(await shownCode(), venue.joinCode);
  await press(page, "Renew the code");
  await shows(sheet(page), "Paired robots stay paired");
  assert.equal(await venue.query({ query: "joinCode" }), venue.joinCode);
  await submit(page, "Renew");

  await assert.rejects(connectRobot(venue, { agentId: "late" }), /joinCode is not/);
  venue.joinCode = await shownCode();
  await join(venue, "Midori");
  assert.equal((await venue.device("ao")).state, "connected");
});

test("a revoked robot waits for approval even with the join code, as the console says", async () => {
  const venue = await openVenue();
  await join(venue, "Ao");
  const page = await openConsole(venue);
  await press(page, "Settings of Ao");
  await press(page, "Revoke");
  await shows(sheet(page), "Even with the join code it then needs your approval");
  await submit(page, "Revoke");
  await connectRobot(venue, { agentId: "ao", name: "Ao" });
  await button(page, "Approve Ao").waitFor();
});

// Agents of other venues take a homeserver, so this test adds them to the status.
test("what another venue's agent asks for is shown, and answered with a yes or a no", async () => {
  const venue = await openVenue();
  await join(venue, "Ao");
  const page = await openConsole(venue, { viewport: PHONE });
  const sent = [];
  await page.route("**/api/v1/command", (route) => {
    sent.push(route.request().postDataJSON());
    return route.fulfill({ json: {} });
  });
  await amend(page, "status", ({ conversations: [talk] }) => {
    talk.seats.push({ name: "judge", role: null, holder: null });
    for (const [name, claimedSeat] of [["Kuro", "judge"], ["Shiro", null]]) {
      const participant = { id: `@${name.toLowerCase()}:osaka.test`, name, kind: "agent" };
      const awaitsAYes = !sent.some(({ agent }) => agent === participant.id);
      talk.agents.push({ ...talk.agents[0], participant, venue: "Osaka", awaitsAYes, claimedSeat });
    }
  });
  const cast = card(page, "Participants");
  await shows(cast, "Kuro asks for the seat judge, which has powers.");
  await shows(cast, "Shiro asks for minutes for each turn");
  assert.equal(await page.locator(".tabs .badge").textContent(), "2");
  await button(cast, "Say yes to Shiro").scrollIntoViewIfNeeded();
  await screenshot(page, "console-claims-phone");

  await press(cast, "Say yes to Shiro");
  await press(cast, "Say no to Kuro");
  await shows(cast, "Kuro asked for the seat judge, and does not hold it.");
  assert.equal(await page.locator(".tabs .badge").count(), 0);
  await press(cast, "Say yes to Kuro");
  await shows(page.getByRole("status"), "Said yes to Kuro.");
  const control = (action, agent) => ({ command: "control", conversation: "booth", action, agent });
  assert.deepEqual(sent, [
    control("allow", "@shiro:osaka.test"),
    control("disallow", "@kuro:osaka.test"),
    control("allow", "@kuro:osaka.test"),
  ]);
});
