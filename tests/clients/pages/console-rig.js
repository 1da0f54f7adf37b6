// What the console's suites share. Importing it gives a suite its browser, and cleans up after each test.

import assert from "node:assert/strict";
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { createServer } from "node:http";
import { after, afterEach, before } from "node:test";

import { connectRobot, openBrowser, startVenue } from "./rig.js";

/** With the operator as host, nothing is said that a test has not asked for. */
const CHARTER = `
band: booth
language: en
host: { type: operator }
approvals: [shutdown]
`;
/** Wide enough for all panels at once. */
const LAPTOP = { width: 1366, height: 768 };

export let browser;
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

export async function openVenue(options) {
  const venue = await startVenue({ charter: CHARTER, ...options });
  cleanUps.push(venue.stop);
  return Object.assign(venue, {
    control: (control) => venue.command({ command: "control", conversation: "booth", ...control }),
    talk: async (id = "booth") => (await venue.status()).conversations.find((talk) => talk.id === id),
    agent: async (id) => (await venue.talk()).agents.find(({ participant }) => participant.id === id),
    device: async (id) => (await venue.status()).devices.find(({ agent }) => agent === id),
  });
}

export async function join(venue, name, options) {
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

export async function openConsole(venue, options) {
  const page = await browser.open(venue.links.console, { viewport: LAPTOP, reducedMotion: true, ...options });
  await page.locator(".panels").waitFor();
  return page;
}

/** A server of the test's own on the loopback address. Resolves to its host and port. */
export async function serve(listener) {
  const server = createServer(listener).listen(0, "127.0.0.1");
  await once(server, "listening");
  cleanUps.push(() => server.close().closeAllConnections());
  return `127.0.0.1:${server.address().port}`;
}

/** Changes the gateway's answers to one query, for what it takes a homeserver or real hardware to bring about. */
export function amend(page, name, edit) {
  return page.route("**/api/v1/query", async (route) => {
    if (route.request().postDataJSON().query !== name) return route.fallback();
    const json = await route.fetch().then((response) => response.json()).catch(() => null);
    if (!json) return;
    edit(json);
    await route.fulfill({ json });
  });
}

export const button = (scope, name) => scope.getByRole("button", { name, exact: true });

/** The pointer comes from elsewhere, or the page would take two quick presses at one spot for a double tap. */
export async function press(scope, name) {
  await button(scope, name).page().mouse.move(0, 0);
  await button(scope, name).click();
}

export const card = (page, name) => page.getByRole("region", { name, exact: true });
export const sheet = (page) => page.getByRole("dialog");

export async function submit(page, name) {
  await press(sheet(page), name);
  await sheet(page).waitFor({ state: "detached" });
}
