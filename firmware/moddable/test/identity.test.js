import assert from "node:assert/strict";
import { test } from "node:test";

import { reconnect, welcomed } from "./rig/script.js";

test("with no settings a robot keeps its own id and secret, and each boot has its own nonce", async () => {
  const settings = { agentId: "" };
  const robot = await welcomed({ settings });
  await reconnect(robot);
  const [first, again] = robot.sent("hello");
  const [rebooted] = (await welcomed({ settings, flash: robot.flash })).sent("hello");
  const [other] = (await welcomed({ settings })).sent("hello");

  assert.deepEqual(again, first);
  assert.notEqual(rebooted.sessionNonce, first.sessionNonce);
  assert.deepEqual([rebooted.secret, rebooted.card], [first.secret, first.card]);
  assert.notEqual(other.secret, first.secret);
  assert.match(first.card.agentId, /^stackchan-[0-9a-f]{4}$/);
});

test("settings make the card, and then nothing is stored", async () => {
  const robot = await welcomed({
    settings: { displayName: "みどり", aliases: ["Midori"], position: 2, secret: "mine" },
  });
  const [{ secret, card }] = robot.sent("hello");
  assert.deepEqual([secret, robot.flash.size], ["mine", 0]);
  assert.deepEqual(card, {
    agentId: "midori",
    displayName: "みどり",
    aliases: ["Midori"],
    position: 2,
    endpointKind: "moddable",
    capabilities: { shell: true, ghost: false, sentences: true, maxFrameBytes: 4096, speechDelayMs: 5000 },
  });
});
