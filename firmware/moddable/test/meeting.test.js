import assert from "node:assert/strict";
import { describe, test } from "node:test";

import { Gateway } from "./rig/gateway.js";
import { startListeningRobot } from "./rig/listening.js";
import { until } from "./rig/until.js";

const dialCode = "abcd-efgh-2345";

async function listeningRobot(t, agentId, options) {
  const robot = await startListeningRobot({ agentId, dialCode, ...options });
  t.after(robot.stop);
  return { ...robot, url: `ws://127.0.0.1:${robot.port}` };
}

const joined = ({ robot }) => until("a place", () => robot.web.frames.some(({ type }) => type === "join"));

describe("with a real gateway", { concurrency: true }, () => {
  for (const firmware of ["0.x", "2.x"]) {
    test(`it dials a listening robot with the right code only, on ${firmware}`, async (t) => {
      const gateway = await Gateway.start(t);
      const midori = await listeningRobot(t, "midori", { firmware, think: () => undefined });
      await assert.rejects(gateway.run("robots", "add", midori.url, "--code", "2345-abcd-efgh"));
      assert.deepEqual(new Set(midori.robot.web.frames.map(({ type }) => type)), new Set(["challenge", "wrongProof"]));
      await gateway.run("robots", "add", midori.url, "--code", dialCode);
      await joined(midori);
      await gateway.run("talk", "say", "Hello");
      await until("the line", () => midori.said.includes("Hello"));
    });
  }

  test("two robots that are shaken together meet", async (t) => {
    const gateway = await Gateway.start(t);
    const robots = [await listeningRobot(t, "midori"), await listeningRobot(t, "ao")];
    for (const robot of robots) {
      await gateway.run("robots", "add", robot.url, "--code", dialCode);
      await joined(robot);
    }
    await Promise.all(robots.map(({ shake }) => shake()));
    await until("the meeting", () => robots.map(({ robot }) => robot.balloon).join() === "Met ao,Met midori");
  });

  test("the record says that the robot signed its line", async (t) => {
    const gateway = await Gateway.start(t);
    const text = 'こんにちは, "friend"';
    const robot = await gateway.joined({ firmware: "2.x", think: () => text, settings: { sign: true } });
    await gateway.run("talk", "say", "Hello");
    const event = await until("the line", async () => (await gateway.events()).find(({ content }) => content === text));
    assert.deepEqual([event.signed, robot.received("error")], ["robot", []]);
  });
});
