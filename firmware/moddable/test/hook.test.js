import assert from "node:assert/strict";
import { test } from "node:test";

import { booted, welcomed } from "./rig/script.js";

/** Boots with a stand-in for `robot/bluetooth.js`, and gives what that is handed. */
async function hooked(boot, options) {
  let hook;
  const modules = { uartserver: class {}, "robot/bluetooth": (given) => (hook = given) };
  const robot = await boot({ modules, touch: {}, ...options, settings: { bluetooth: true, ...options.settings } });
  return { robot, ...hook };
}

for (const [firmware, slot] of [
  ["0.x", "onTouchBegan"],
  ["2.x", "onEvent"],
]) {
  test(`onTouch shares the screen with the firmware, and gives it back, on ${firmware}`, async () => {
    const calls = [];
    const theirs = () => calls.push("theirs");
    const touch = { [slot]: theirs };
    const { onTouch } = await hooked(booted, { firmware, touch });
    const stop = onTouch(() => calls.push("ours"));
    touch[slot]({ phase: "began" });
    stop();
    assert.deepEqual([calls, touch[slot]], [["ours", "theirs"], theirs]);
    assert.equal((await hooked(booted, { firmware, touch: undefined })).onTouch, undefined);
  });
}

test("an invitation is followed at once, and wins over the manifest from then on", async () => {
  const settings = { joinCode: "at-home" };
  const { robot, onInvited } = await hooked(welcomed, { settings });
  const home = robot.socket;
  onInvited({ gateway: "127.0.0.7:9000", joinCode: "visiting" });
  await robot.clock.advance(0);
  assert.equal(home.state, "closed");
  for (const { socket } of [robot, await booted({ settings, flash: robot.flash })]) {
    socket.emit("open");
    assert.deepEqual([socket.url, socket.sent[0].joinCode], ["ws://127.0.0.7:9000/conversation", "visiting"]);
  }
});

test("an invitation overtakes a search for the gateway", async () => {
  const { robot, onInvited } = await hooked(booted, { settings: { gateway: "" } });
  onInvited({ gateway: "127.0.0.7" });
  await robot.clock.advance(0);
  robot.socket.emit("open");
  await robot.clock.advance(9500);
  assert.deepEqual([robot.sockets.length, robot.socket.state], [1, "open"]);
});
