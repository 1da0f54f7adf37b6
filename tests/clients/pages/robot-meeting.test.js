// Shaking phones to meet, and what the stage and the console say of signatures. The sensor is made up.

import assert from "node:assert/strict";
import { test } from "node:test";

import { newSigner } from "../signer.js";
import { shows } from "./looks.js";
import { MONITOR, connectRobot, screenshot } from "./rig.js";
import { becomeTyped, button, control, open, start, venue } from "./robot-rig.js";

/** Three seconds of a hand, at a browser's 60 readings a second, along one of the phone's axes. */
function shake(page, axis, pace) {
  return page.evaluate(([axis, pace]) => {
    for (let at = 0; at < 3000; at += 1000 / 60) {
      const felt = { x: 0, y: 0, z: 9.8, [axis]: 35 * Math.sin(at / pace + Math.sin(at / (5 * pace))) };
      const event = new DeviceMotionEvent("devicemotion", { accelerationIncludingGravity: felt });
      dispatchEvent(Object.defineProperty(event, "timeStamp", { value: at }));
    }
  }, [axis, pace]);
}

test("two phones that are shaken together meet, the stage says so, and a third is told to try again", async () => {
  await start();
  const stage = await open(venue.links.stage, { viewport: MONITOR });
  const phones = [];
  for (const name of ["Mochi", "Anko", "Kinako"]) phones.push((await becomeTyped({ name, permissions: ["accelerometer", "gyroscope"] })).page);
  for (const phone of phones) {
    await button(phone, "Shake to meet").click();
    await shows(phone, "shake them for three seconds");
  }
  // Held still, a busy machine cannot make one frame late for the other.
  venue.freeze();
  await Promise.all([shake(phones[0], "x", 40), shake(phones[1], "y", 40), shake(phones[2], "x", 57)]);
  await Promise.all(phones.map((phone) => shows(phone, "Looking for who")));
  venue.thaw();
  await Promise.all([
    shows(phones[0], "You have met Anko!"),
    shows(phones[1], "You have met Mochi!"),
    shows(phones[2], "Try again"),
    shows(stage.locator("#topic"), "Mochi ♥ Anko"),
  ]);
  await screenshot(stage, "stage-met");
  await screenshot(phones[0], "robot-met");
});

test("the stage and the console tell the four kinds of signature apart", async () => {
  await start();
  const signer = await newSigner("midori");
  let count = 0;
  const answer = ({ conversationId }) => {
    const line = { conversationId, eventId: `${++count}`, content: `Line ${count}` };
    return count === 1 ? signer.sign(line) : line;
  };
  const midori = await connectRobot(venue, { agentId: "midori", answer, card: { publicKey: signer.publicKey } });
  await midori.waitFor(({ type }) => type === "joined");
  // These two take another venue. tests/it/signatures.rs has a real one.
  const amend = (text) => text
    .replace(/"signed":"venue"(?=.*Line 3)|(?<=Line 3.*)"signed":"venue"/, '"signed":"wrong"')
    .replace(/"signed":"venue"(?=.*Line 4)|(?<=Line 4.*)"signed":"venue"/, '"signed":null');
  const stage = await open(venue.links.stage, { viewport: MONITOR });
  await stage.routeWebSocket(/./, (socket) =>
    socket.connectToServer().onMessage((text) => socket.send(amend(text).replace('"signed":null', '"other":null'))));
  await stage.reload();
  const operator = await open(venue.links.console, { viewport: MONITOR });
  await operator.route("**/api/v1/query", async (route) => {
    const json = await route.fetch().then((response) => response.json()).catch(() => null);
    if (json?.records) json.records = json.records.map((record) => JSON.parse(amend(JSON.stringify(record))));
    if (json) await route.fulfill({ json });
  });
  await operator.reload();

  for (const [index, words] of ["signed by the robot", "signed by its venue", "wrong signature", "unsigned"].entries()) {
    await control("next", { agent: "midori" });
    await shows(stage.locator("#bubble", { hasText: `Line ${index + 1}` }), words);
    await shows(operator.locator("#record li", { hasText: `Line ${index + 1}` }), words);
    if (index === 2) await screenshot(stage, "stage-wrong-signature");
  }
  assert.equal(count, 4);
  await screenshot(operator, "console-signatures");
});
