// How a browser robot gets in and comes back: passes, restarts, lost sockets, sleep and second tabs.

import assert from "node:assert/strict";
import { test } from "node:test";

import { shows } from "./looks.js";
import { connectRobot, flakyWifi, screenshot, until } from "./rig.js";
import {
  LONG_LINE,
  agents,
  becomeTyped,
  button,
  control,
  heard,
  linesFrom,
  open,
  promptly,
  say,
  seated,
  spoken,
  start,
  venue,
} from "./robot-rig.js";

test("with no pass it waits for the operator, who can approve and revoke it", async () => {
  await start();
  const page = await open(`${venue.url}/robot`);
  assert.ok(await button(page, "Ask the robots").isDisabled());
  await page.getByLabel("Its name").fill("Mochi");
  await button(page, "Let it chat").click();
  const agent = await page.locator(".badge code").textContent();
  await screenshot(page, "robot-pending");
  assert.deepEqual(await agents(), []);

  await venue.command({ command: "approve", agent });
  assert.equal((await seated("Mochi")).id, agent);
  await page.locator(".obstacle").waitFor({ state: "hidden" });
  await venue.command({ command: "revoke", agent });
  await shows(page, "The staff have taken this robot out");
  await button(page, "Back to the start").click();
  await shows(page, "Join in!");
});

test("an old pass is explained, and a new one works in the same tab", async () => {
  await start();
  const page = await open();
  await page.getByLabel("Its name").fill("Mochi");
  // The welcome would otherwise learn of it in a moment.
  await page.evaluate(() => Object.defineProperty(document, "hidden", { value: true, configurable: true }));
  await venue.command({ command: "setStage", renewKey: true });
  await button(page, "Let it chat").click();
  await shows(page, "This QR code no longer works");
  await page.evaluate(() => delete document.hidden);
  await button(page, "Ask the staff to let me in").click();
  await shows(page, "Show this to the staff");
  await button(page, "Leave").click();
  await shows(page, "This QR code no longer works");
  await button(page, "Let it chat").click();
  await shows(page, "Show this to the staff");

  await page.goto((await venue.query({ query: "links" })).robot.url);
  assert.match((await seated("Mochi")).id, /^visitor-/);
});

test("it comes back after a restart of the gateway, and says what was typed meanwhile", async () => {
  await start();
  const { page, giveTurn } = await becomeTyped();
  await venue.halt();
  await shows(page, "Reconnecting");
  await say(page, "Did you miss me?");
  await venue.restart();
  await seated("Mochi");
  await giveTurn();
  await until("the line to be spoken", async () => (await spoken(page)).includes("Did you miss me?"));
});

test("a draft lost with its socket is sent again; it nods at the answer, and drops it when deleted", async () => {
  await start({ host: "policy" });
  const answer = ({ decision }) => (decision.reasonCode === "explicitAddress" ? "Delete me" : { act: "refuse" });
  const ao = await connectRobot(venue, { agentId: "ao", answer });
  const ear = await connectRobot(venue, { agentId: "ear", ghost: false });
  const page = await open(undefined, { reducedMotion: false });
  const drafts = [];
  let link;
  await page.routeWebSocket(/conversation\?/, (socket) => {
    const gateway = socket.connectToServer();
    link = socket;
    socket.onMessage((frame) => {
      const isFirstDraft = JSON.parse(frame).type === "event" && drafts.push(frame) === 1;
      if (isFirstDraft) socket.close();
      else gateway.send(frame);
    });
  });
  await page.reload();
  await page.getByLabel("Its name").fill("Mochi");
  await button(page, "Speak through it").click();
  await page.evaluate(() => {
    const head = document.querySelector(".head .face-head");
    head.animate = (_, { id }) => head.setAttribute("data-gesture", id);
  });
  await say(page, "@ao just once");
  await shows(page, "Delete me");
  assert.deepEqual(drafts, [drafts[0], drafts[0]]);
  assert.equal(linesFrom(ao, "Mochi").length, 1);
  await page.locator("[data-gesture=nod]").waitFor();
  const { eventId } = (await heard(ear, "Delete me")).event;
  link.send(JSON.stringify({ type: "redact", conversationId: "lobby", eventId, senderId: "ao" }));
  await page.getByText("Delete me").waitFor({ state: "detached" });
  await shows(page, "just once");
});

test("a phone that wakes reconnects at once, and finds another id if its own was taken meanwhile", async () => {
  await start();
  const { page, id } = await becomeTyped();
  await page.evaluate(() => {
    // A sleeping page sends no pings, and hears nothing from its socket, not even that it has closed.
    for (let timer = setInterval(() => {}); timer > 0; timer--) clearInterval(timer);
    const send = WebSocket.prototype.send;
    WebSocket.prototype.send = function (frame) {
      WebSocket.prototype.send = send;
      this.onmessage = this.onclose = null;
      send.call(this, frame);
    };
    window.setHidden = (value) => {
      Object.defineProperty(document, "hidden", { value, configurable: true });
      document.dispatchEvent(new Event("visibilitychange"));
    };
  });
  await say(page, "Good night");
  await page.evaluate(() => window.setHidden(true));
  await venue.command({ command: "revoke", agent: id });
  assert.equal((await becomeTyped({ name: "Tofu" })).id, id);

  await page.clock.setFixedTime(Date.now() + 120_000);
  await page.evaluate(() => window.setHidden(false));
  assert.notEqual((await seated("Mochi")).id, id);
});

test("a second tab takes over, and closing it in mid-line does not stall the talk", async () => {
  await start();
  const { page, giveTurn } = await becomeTyped();
  const second = await page.context().newPage();
  await second.goto(page.url());
  await shows(page, "This robot is now open in another tab");

  const ao = await connectRobot(venue, { agentId: "ao", answer: () => "Moving on" });
  await second.evaluate(() => (window.voice.isHeld = true));
  await say(second, LONG_LINE);
  await giveTurn();
  await second.locator(".head [data-talking]").waitFor();
  await control("next", { agent: "ao" });
  await second.close();
  await promptly(ao.waitFor(({ type, text }) => type === "play" && text === "Moving on"));

  await button(page, "Use it here").click();
  await seated("Mochi");
  await page.locator(".head [data-presence=present]").waitFor();
});

test("what a full storage would not take is kept, and can still be forgotten", async () => {
  await start();
  const page = await open();
  const recalled = await page.evaluate(async () => {
    const { recall, remember } = await import("/web/shared/memory.js");
    Storage.prototype.setItem = () => {
      throw new DOMException("full", "QuotaExceededError");
    };
    return ["Mochi", null].map((name) => {
      remember("name", name);
      return recall("name");
    });
  });
  assert.deepEqual(recalled, ["Mochi", null]);
});

test("one who leaves while offline and joins again is there once", async () => {
  await start();
  const { page, id } = await becomeTyped();
  const wifi = await flakyWifi(page);
  await shows(page, "Standing by");
  await wifi.down();
  await shows(page, "Reconnecting");
  await button(page, "Leave").click();
  await wifi.up();
  await button(page, "Speak through it").click();
  await shows(page, "Standing by");
  assert.deepEqual((await agents()).map((agent) => [agent.id, agent.name]), [[id, "Mochi"]]);
});

test("a name that is blocked, taken or too long is refused with that reason", async () => {
  await start({ more: "safety: { blocked: [password] }" });
  await connectRobot(venue, { agentId: "ao", name: "Ao" });
  const page = await open();
  const reasons = { Password: "can't be used here", Ao: "has that name already", ["長".repeat(21)]: "up to 20" };
  for (const [name, reason] of Object.entries(reasons)) {
    await page.getByLabel("Its name").fill(name);
    await button(page, "Let it chat").click();
    await shows(page.getByRole("alert"), reason);
    assert.equal(await page.getByLabel("Its name").inputValue(), name);
  }
  assert.deepEqual((await agents()).map(({ name }) => name), ["Ao"]);
  await page.getByLabel("Its name").fill("Mochi");
  await button(page, "Let it chat").click();
  await seated("Mochi");
});

test("a robot that an ended talk or the staff keep out says which, and joins once that is over", async () => {
  await start();
  await control("end");
  const page = await open();
  await shows(page, "The talk has ended.");
  await page.getByLabel("Its name").fill("Mochi");
  await button(page, "Speak through it").click();
  await shows(page.locator(".obstacle"), "The talk has ended.");
  await control("reopen");
  await seated("Mochi");

  await venue.command({ command: "setStage", visitors: false });
  await shows(page.locator(".obstacle"), "closed the booth");
  await page.reload();
  await shows(page.locator(".obstacle"), "closed the booth");
  await venue.command({ command: "setStage", visitors: true });
  await seated("Mochi");
  await page.locator(".obstacle").waitFor({ state: "hidden" });
});
