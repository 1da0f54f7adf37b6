import assert from "node:assert/strict";
import { describe, test } from "node:test";

import { StillClock } from "./rig/clocks.js";
import { booted, tell, welcomed } from "./rig/script.js";
import { SAMPLE_MS, Sensor, SHAKING } from "./rig/sensor.js";

const subscribed = (sensor) => ({ imu: sensor.subscribable() });

/** A robot that has stood still for two seconds. */
async function standing(form = subscribed, boot = welcomed) {
  const clock = new StillClock();
  const sensor = new Sensor(clock);
  const robot = await boot({ clock, settings: { shake: true }, ...form(sensor) });
  await clock.advance(2000);
  const move = (samples, ms = samples.length * SAMPLE_MS) => (sensor.play(samples), clock.advance(ms));
  return { robot, sensor, move };
}

/** Steps of `size` cm/s², up and down in turn. A step's change is 1.4 times that, summed over the axes. */
function steps(count, apartMs, size = 1200) {
  const level = (step) => Array(apartMs / SAMPLE_MS).fill(981 + (step % 2 ? 0 : size));
  return [...Array.from({ length: count }, (_, step) => level(step)).flat(), ...Array(200).fill(level(count - 1)[0])];
}

/** The greatest error of the last samples, against the part of `SHAKING` that they fit best. */
function misfit(samples) {
  const last = samples.slice(-40);
  const truth = (at) => SHAKING[Math.floor(at)] * (1 - (at % 1)) + SHAKING[Math.ceil(at)] * (at % 1);
  const errorAt = (start) => Math.max(...last.map((size, step) => Math.abs(size - truth(start + step))));
  return Math.min(...Array.from({ length: 39 * SAMPLE_MS }, (_, ms) => errorAt(ms / SAMPLE_MS)));
}

describe("with samples", () => {
  for (const [how, form] of [
    ["a subscription", subscribed],
    ["the firmware's own sample()", (sensor) => ({ firmware: "1.x", imu: new (sensor.driver("m/s²"))() })],
    ["a CoreS3's driver", (sensor) => ({ firmware: "0.x", IMU: sensor.driver("m/s²") })],
    ["a Core2's driver, which counts in g", (sensor) => ({ firmware: "0.x", IMU: sensor.driver("g") })],
  ]) {
    test(`it sends the last two seconds from ${how}`, async () => {
      const { robot, move } = await standing(form);
      await move(SHAKING);
      const [{ ageMs, intervalMs, samples }, ...others] = robot.sent("shake");
      assert.deepEqual([intervalMs, samples.length, samples[0], others], [25, 80, 981, []]);
      assert(ageMs <= 25 && misfit(samples) <= 2 && samples.every(Number.isInteger));
    });
  }

  test("uneven samples are put on an even grid", async () => {
    let count = 0;
    const { robot, move } = await standing((sensor) => ({
      imu: sensor.subscribable(() => [22, 41, 27, 35][count++ % 4]),
    }));
    await move(SHAKING);
    assert(misfit(robot.sent("shake")[0].samples) < 350);
  });

  for (const [what, samples, shakes] of [
    ["three peaks are a shake", steps(3, 300), 1],
    ["two are not", steps(2, 300), 0],
    ["nor are three weak ones", steps(3, 300, 1100), 0],
    ["nor three that are far apart", steps(3, 1200), 0],
    ["nor one knock that rings", [4000, 0, 4000, 0], 0],
  ]) {
    test(what, async () => {
      const { robot, move } = await standing();
      await move(samples, 4500);
      assert.equal(robot.sent("shake").length, shakes);
    });
  }

  test("it follows for 1 s, rests for 3 s, and keeps samples in range", async () => {
    const { robot, move } = await standing();
    const counts = [];
    await move(steps(40, 300, 90_000), 0);
    for (const ms of [1550, 100, 4000, 1000]) {
      await robot.clock.advance(ms);
      counts.push(robot.sent("shake").length);
    }
    assert.deepEqual(counts, [0, 1, 1, 2]);
    assert.equal(Math.max(...robot.sent("shake")[0].samples), 65_535);
  });

  test("its own gesture is no shake", async () => {
    const { robot, move } = await standing();
    await tell(robot, { type: "react", reaction: "shake" });
    await move(SHAKING.slice(0, 50), 3000);
    assert.deepEqual(robot.sent("shake"), []);
    await move(SHAKING);
    assert.equal(robot.sent("shake").length, 1);
  });

  test("where reads fail, it gives the samples' age, and makes up none across the gap", async () => {
    for (const [failingMs, expected] of [
      [1000, { ageMs: 900, samples: 80 }],
      [600, { ageMs: 1000, samples: undefined }],
    ]) {
      const { robot, sensor, move } = await standing((sensor) => ({ firmware: "0.x", IMU: sensor.driver("g") }));
      await move(steps(3, 300), 700);
      sensor.failing = true;
      await robot.clock.advance(failingMs);
      sensor.failing = false;
      await robot.clock.advance(1000);
      const [{ ageMs, samples }] = robot.sent("shake");
      assert.deepEqual({ ageMs, samples: samples?.length }, expected);
    }
  });

  test("it is sent while pending, but not before", async () => {
    const { robot, move } = await standing(subscribed, booted);
    robot.socket.emit("open");
    await move(SHAKING, 5000);
    assert.equal(robot.sent("shake").length, 0);
    await tell(robot, { type: "pending" });
    await move(SHAKING);
    assert.equal(robot.sent("shake").length, 1);
  });
});

test("the firmware's recogniser is shared, and makes a shake without samples", async () => {
  const theirs = [];
  const imu = { onEvent: ({ motion }) => theirs.push(motion), start: () => theirs.push("started") };
  const robot = await welcomed({ imu });
  for (const motion of ["upsideDown", "shake", "shake"]) imu.onEvent({ motion });
  await robot.clock.advance(3000);
  await tell(robot, { type: "react", reaction: "nod" });
  imu.onEvent({ motion: "shake" });
  assert.deepEqual(robot.sent("shake"), [{ type: "shake", ageMs: 0 }]);
  assert.deepEqual(theirs, ["started", "upsideDown", "shake", "shake", "shake"]);
});

test("shake: false leaves the sensor alone, and a broken one stops nothing", async () => {
  const imu = {};
  await welcomed({ imu, settings: { shake: false } });
  assert.deepEqual(imu, {});
  const IMU = class {
    constructor() {
      throw new Error("duplicate address");
    }
  };
  assert.equal((await welcomed({ firmware: "0.x", IMU, settings: { shake: true } })).sent("hello").length, 1);
});

describe("the answer", () => {
  const met = { type: "met", conversationId: "meeting-1", partners: [{ agentId: "ao", displayName: "あお" }] };

  for (const [firmware, balloon] of [
    ["2.x", "あおと会えました"],
    ["0.x", "Met ao"],
  ]) {
    test(`met shows for 5 s with a happy face on ${firmware}`, async () => {
      const robot = await welcomed({ firmware, settings: { language: "ja" } });
      await tell(robot, met);
      assert.deepEqual([robot.balloon, robot.faces.at(-1)], [balloon, "HAPPY"]);
      await robot.clock.advance(5000);
      assert.deepEqual([robot.balloon, robot.faces.at(-1)], [undefined, "NEUTRAL"]);
    });
  }

  test("notMet says why, and gives way to the link's notice again", async () => {
    const robot = await booted();
    robot.socket.emit("open");
    await tell(robot, { type: "pending" });
    for (const [reason, balloon] of [
      ["nobody", /Try again/],
      ["doubtful", /Try again/],
      ["stranger", /Approval/],
      ["noPlace", /no place/],
      ["novel", /\(novel\)/],
    ]) {
      await tell(robot, { type: "notMet", reason });
      await robot.clock.advance(4999);
      assert.match(robot.balloon, balloon);
    }
    await robot.clock.advance(1);
    assert.equal(robot.balloon, "Waiting for approval: midori");
  });

  test("an old gateway's error shows only after a shake", async () => {
    const { robot, move } = await standing();
    const error = { type: "error", code: "unknownType" };
    await tell(robot, error);
    assert.equal(robot.balloon, undefined);
    await move(SHAKING);
    await tell(robot, error);
    assert.deepEqual([robot.balloon, robot.socket.state], ["This gateway does not know shakes", "open"]);
  });

  test("the ghost drops its turn in the conversation that it is removed from", async () => {
    let prompt;
    const robot = await welcomed({ think: (given) => new Promise(() => (prompt = given)) });
    await tell(robot, { type: "turn", conversationId: "lobby", decision: { decisionId: "d1" } });
    await tell(robot, met, { type: "error", code: "removed", conversationId: "lobby" });
    assert.deepEqual([prompt.cancelled, robot.balloon], [true, "Met あお"]);
  });
});
