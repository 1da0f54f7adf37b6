// Node cannot weigh the MOD as XS does, so this holds it to the modules with which it fits in the 110 kB of 0.x.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";

import { archive } from "./rig/load.js";
import { booted, welcomed } from "./rig/script.js";

const ALWAYS = [
  "mod",
  ...["link", "sentences", "shell"].map((name) => `core/${name}`),
  ...["body", "discovery", "handlers", "head", "identity", "meeting"].map((name) => `robot/${name}`),
  ...["notices", "presence", "start", "stored", "system"].map((name) => `robot/${name}`),
];
const SHAKE = ["core/shakes", "robot/sensor"];
const BLUETOOTH = ["core/invitation", "core/invitation-bytes", "robot/bluetooth", "robot/bluetooth-uart"];

/** A robot with a touch screen, Bluetooth and a motion sensor, as a CoreS3 is. */
const equipped = (firmware) => ({ firmware, touch: {}, imu: {}, IMU: class {}, modules: { uartserver: class {} } });

for (const [firmware, settings, extras] of [
  ["0.x", {}, []],
  ["0.x", { shake: true }, SHAKE],
  ["0.x", { bluetooth: true }, BLUETOOTH],
  ["2.x", {}, [...SHAKE, ...BLUETOOTH]],
  ["2.x", { shake: false, bluetooth: false }, []],
]) {
  test(`${firmware} with ${JSON.stringify(settings)} loads only what it uses`, async () => {
    const robot = await welcomed({ ...equipped(firmware), settings });
    assert.deepEqual(robot.loaded().sort(), [...ALWAYS, ...extras].sort());
  });
}

test("a robot with no sensor and no touch screen loads nothing for them", async () => {
  assert.deepEqual((await booted()).loaded().sort(), [...ALWAYS].sort());
});

// Even a module that is never imported takes memory, for its names.
test("the small manifest leaves out all but what always loads, and the ghost", () => {
  const root = new URL("../", import.meta.url);
  const leftOut = JSON.parse(readFileSync(new URL("manifest-small.json", root), "utf8")).modules["~"];
  const kept = [...archive()].map(([name]) => name).filter((name) => !leftOut.includes(`./${name}`));
  assert.deepEqual(kept.sort(), [...ALWAYS, "core/ghost"].sort());
});
