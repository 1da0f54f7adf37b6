// A release build on its own system, or under an emulator. scripts/try-release names it in BRIDGE_BINARY.

import assert from "node:assert/strict";
import { test } from "node:test";

import { browser, card, openConsole, openVenue, press, sheet } from "./console-rig.js";
import { shows } from "./looks.js";
import { PHONE, connectRobot, until } from "./rig.js";

const CHARTER = "band: booth\nlanguage: en\nlimits: { robot_turns: 100000, pause_ms: 300 }";

/** Resolves once each has heard the other. */
async function twoRobotsTalk(venue, when) {
  let count = 0;
  const connect = (name) =>
    connectRobot(venue, { agentId: name.toLowerCase(), name, answer: () => `${name}です、${when} ${++count}` });
  const [midori, ao] = [await connect("Midori"), await connect("Ao")];
  const saidBy = (name) => (frame) => frame.type === "event" && `${frame.event.content}`.startsWith(`${name}です、${when}`);
  await Promise.all([midori.waitFor(saidBy("Ao")), ao.waitFor(saidBy("Midori"))]);
}

test("two robots talk before the three pages, a setting is saved, and all of it outlasts a kill", async () => {
  const venue = await openVenue({ charter: CHARTER });
  const stage = await browser.open(venue.links.stage);
  const operator = await openConsole(venue);
  await twoRobotsTalk(venue, "before");
  await stage.locator("#bubble", { hasText: "before" }).waitFor();

  const phone = await browser.open(venue.links.robot, { viewport: PHONE });
  await phone.getByRole("button", { name: "Ask" }).click();
  await phone.locator(".line-box input").fill("Midori, are you well?");
  await phone.locator(".line-box input").press("Enter");
  await shows(phone.locator(".exchange"), "Midoriです");
  await press(card(operator, "Set-up"), "Set up: More");
  await sheet(operator).getByRole("switch", { name: "HTTPS" }).click();
  await sheet(operator).getByRole("switch", { checked: true }).waitFor();
  await press(sheet(operator), "Close");

  const recorded = await venue.records();
  await venue.restart();
  assert.deepEqual((await venue.records()).slice(0, recorded.length), recorded);
  await twoRobotsTalk(venue, "after");
  await stage.locator("#bubble", { hasText: "after" }).waitFor();
  await shows(operator.locator("#record"), "after");
  const secure = await browser.open(venue.links.console.replace("http:", "https:"), { ignoreHTTPSErrors: true });
  await until("the console by HTTPS", () => secure.locator(".panels").isVisible());
});
