// The device protocol on a data channel, with Chromium's own WebRTC. It runs inside scripts/two-hosts.

import assert from "node:assert/strict";
import { after, before, test } from "node:test";

import { shows } from "./looks.js";
import { PHONE, connectRobot, openBrowser, startVenue, until } from "./rig.js";

let venue;
let browser;

before(async () => {
  assert.ok(process.env.OTHER_HOST, "run this through scripts/two-hosts");
  venue = await startVenue({ host: "10.77.0.1", charter: "band: lobby\nlimits: { robot_turns: 0, pause_ms: 0 }" });
  browser = await openBrowser(venue);
});
after(() => browser.close().finally(() => venue.stop()));

const stateOf = async (name) =>
  (await venue.status()).conversations[0].agents.find(({ participant }) => participant.name === name)?.state;

test("a phone joins, answers, comes back after a restart and leaves, with no WebSocket", async () => {
  const initScript = () => (window.WebSocket = ({ OPEN: 1, CONNECTING: 0 }));
  const phone = await browser.open(venue.links.robot.replace("#", "?via=webrtc#"), { viewport: PHONE, initScript });
  await phone.getByLabel("Its name").fill("Mochi");
  await phone.getByRole("button", { name: "Let it chat" }).click();
  const answers = async () => (await venue.records()).filter(({ event }) => event?.sender.name === "Mochi" && event.signed);
  for (const count of [1, 2]) {
    await until("the phone to be there", async () => ![undefined, "offline"].includes(await stateOf("Mochi")));
    await venue.command({ command: "control", action: "say", text: `Mochi, hello number ${count}` });
    await shows(phone, `hello number ${count}`);
    await until("its answer", async () => (await answers()).length >= count);
    if (count === 1) await venue.restart();
  }
  await phone.getByRole("button", { name: "Leave" }).click();
  await until("the phone to have left", async () => (await stateOf("Mochi")) === undefined);
});

test("a channel has a socket's rules: the largest frame passes, and a refusal arrives before it closes", async () => {
  const page = await browser.open(venue.links.robot);
  const other = await connectRobot(venue, { agentId: "ao" });
  await other.waitFor(({ type }) => type === "joined");
  await page.evaluate(async (joinCode) => {
    const { ChannelSocket } = await import("./web/shared/channel-socket.js");
    window.got = [];
    for (const [agentId, code] of [["guess", "wrong"], ["big", joinCode]]) {
      const socket = new ChannelSocket(`ws://${location.host}/conversation`);
      const hello = { type: "hello", protocolVersion: "1.0", secret: "s", joinCode: code };
      socket.onopen = () => {
        socket.send("{");
        socket.send(JSON.stringify({ type: "ping", padding: "x".repeat(65_000) }));
        socket.send(JSON.stringify({ ...hello, card: { agentId, displayName: agentId } }));
      };
      socket.onmessage = ({ data }) => {
        const { type, code, conversationId, event } = JSON.parse(data);
        if (type === "invite") socket.send(JSON.stringify({ type: "join", conversationId }));
        window.got.push(`${agentId} ${code ?? event?.content?.length ?? type}`);
      };
      socket.onclose = () => window.got.push(`${agentId} closed`);
    }
  }, venue.joinCode);
  const seen = (frame) => page.waitForFunction((frame) => window.got.includes(frame), frame);
  await seen("big joined");
  for (let count = 0; count < 12; count++) {
    const event = { conversationId: "lobby", eventId: `${count}`, messageKind: "broadcast", content: "y".repeat(15_000 + count) };
    other.send({ type: "event", event });
  }
  await seen("big 15011");
  await seen("guess closed");
  const frames = await page.evaluate(() => window.got);
  assert.equal(frames.filter((frame) => frame.startsWith("big 150")).length, 12);
  assert.deepEqual(frames.filter((frame) => frame.startsWith("guess")).slice(0, 4),
    ["guess badJson", "guess pong", "guess wrongJoinCode", "guess closed"]);
});

test("what is no offer is refused with its cause", async () => {
  const answer = await fetch(`${venue.url}/conversation`, { method: "POST", body: '{"type":"offer","sdp":"hello"}' });
  assert.equal(answer.status, 400);
  assert.match((await answer.json()).message, /no WebRTC offer/);
});
