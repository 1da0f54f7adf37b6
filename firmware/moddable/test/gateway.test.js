import assert from "node:assert/strict";
import { describe, test } from "node:test";

import { Gateway } from "./rig/gateway.js";
import { Lan } from "./rig/lan.js";
import { FIRMWARES } from "./rig/robot.js";
import { until } from "./rig/until.js";

const shows = (robot, text) => until(`the balloon "${text}"`, () => robot.balloon === text);
const says = (robot, text) => until(`the robot to say "${text}"`, () => robot.said.includes(text));
const isIn = (robot) => until("a place", () => robot.socket.state === "open" && onSocket(robot, "joined"));
const onSocket = (robot, type) => robot.socket.received.find((frame) => frame.type === type);
const echo = ({ replyTo }) => `I heard ${replyTo.content}`;

for (const firmware of FIRMWARES) {
  describe(`firmware ${firmware}`, { concurrency: true }, () => {
    test("a shell finds the gateway, waits for approval, and says a person's line", async (t) => {
      const gateway = await Gateway.start(t);
      const lan = new Lan();
      lan.services = [{ address: "127.0.0.1", port: gateway.port, txt: { path: "/conversation" } }];
      const robot = await gateway.boot({ firmware, lan, settings: { gateway: "", joinCode: "" } });
      await shows(robot, "Waiting for approval: midori");
      robot.clock.skip(10_000);
      await until("a pong", () => onSocket(robot, "pong"));
      await gateway.run("robots", "approve", "midori");
      await isIn(robot);
      await gateway.run("talk", "say", "こんにちは、みなさん。今日はいい天気ですね。");
      await says(robot, "こんにちは、みなさん。");
      await says(robot, "今日はいい天気ですね。");
      assert.deepEqual(robot.received("error"), []);
    });

    test("two ghosts talk in turn, each in its own voice, and face each other", async (t) => {
      const gateway = await Gateway.start(t, { robotTurns: 4 });
      const lines = [];
      const ghost = (agentId, position) => {
        const think = () => ({ text: `Line ${lines.push(agentId)} is mine`, emotion: "happy" });
        return gateway.joined({ firmware, think, settings: { agentId, position } });
      };
      const robots = { midori: await ghost("midori", 1), ao: await ghost("ao", 2) };
      for (const number of [1, 2, 3, 4]) {
        await until(`turn ${number}`, () => lines.length >= number);
        await says(robots[lines[number - 1]], `Line ${number} is mine`);
      }
      assert.notEqual(lines[0], lines[1]);
      assert(robots.midori.poses.some(({ left }) => left === 40));
      assert(robots.ao.poses.some(({ left }) => left === -40));
      assert(robots.ao.faces.includes("HAPPY"));
      assert.deepEqual([...robots.midori.received("error"), ...robots.ao.received("error")], []);
    });

    test("it comes back after the gateway stops, and after it crashes", async (t) => {
      const gateway = await Gateway.start(t);
      const robot = await gateway.joined({ firmware, think: echo });
      for (const signal of ["SIGTERM", "SIGKILL"]) {
        await gateway.stop(signal);
        await shows(robot, "Looking for the gateway");
        await gateway.serve();
        await isIn(robot);
        await gateway.run("talk", "say", signal);
        await says(robot, `I heard ${signal}`);
      }
    });
  });
}

describe("faults", { concurrency: 3 }, () => {
  const firmware = "2.x";

  test("the operator's skip cuts a line short", async (t) => {
    const gateway = await Gateway.start(t);
    const robot = await gateway.joined({ firmware, think: () => undefined });
    robot.holdVoice();
    await gateway.run("talk", "say", "This is the first sentence. This one is never said.");
    await says(robot, "This is the first sentence.");
    await gateway.run("talk", "skip");
    await shows(robot, undefined);
    robot.finishSentence();
    await gateway.run("talk", "say", "Next");
    await says(robot, "Next");
    assert.deepEqual(robot.said, ["This is the first sentence.", "Next"]);
  });

  test("a played that was lost with its socket still ends the line", async (t) => {
    const gateway = await Gateway.start(t);
    const robot = await gateway.joined({ firmware, think: () => undefined });
    robot.holdVoice();
    // Its timeout is a minute away.
    const long = "あ".repeat(300);
    await gateway.run("talk", "say", long);
    await says(robot, long);
    robot.socket.goDead();
    robot.freeVoice();
    robot.finishSentence();
    await until("played", () => robot.sent("played").length);
    robot.socket.cut();
    await until("a second welcome", () => robot.received("welcome").length === 2);
    await gateway.run("talk", "say", "Next");
    await says(robot, "Next");
    assert.deepEqual(
      robot.received("cancel").filter(({ playId }) => playId),
      [],
    );
  });

  test("a draft that was lost with its socket is sent again, and recorded once", async (t) => {
    const gateway = await Gateway.start(t);
    let thoughts = 0;
    const think = () => {
      if (++thoughts === 1) robot.socket.goDead();
      return `Thought ${thoughts}`;
    };
    const robot = await gateway.joined({ firmware, think });
    await gateway.run("talk", "say", "Hello");
    await until("a draft", () => robot.sent("event").length);
    robot.socket.cut();
    await says(robot, "Thought 1");
    assert.deepEqual(await gateway.lines(), ["Hello", "Thought 1"]);
  });

  test("a draft that the gateway refuses gives the turn back at once", async (t) => {
    const gateway = await Gateway.start(t);
    const robot = await gateway.joined({ firmware, think: () => ({ text: "Hello", targets: ["nobody"] }) });
    await gateway.run("talk", "say", "Hello");
    const { eventId } = await until("an ack", () => onSocket(robot, "ack"));
    assert.equal(onSocket(robot, "error").code, "unknownTarget");
    assert.equal(robot.sent("event").find(({ event }) => event.eventId === eventId).event.act, "failure");
  });

  test("a stale join code leads to the operator, and a reboot needs neither", async (t) => {
    const gateway = await Gateway.start(t);
    const settings = { joinCode: "last-year" };
    const robot = await gateway.boot({ firmware, settings });
    await shows(robot, "Wrong join code");
    robot.clock.skip(5000);
    await shows(robot, "Waiting for approval: midori");
    await gateway.run("robots", "approve", "midori");
    await isIn(robot);
    gateway.switchOff(robot);
    await gateway.joined({ firmware, settings, flash: robot.flash });
  });

  test("a revoked robot does not let itself back in", async (t) => {
    const gateway = await Gateway.start(t);
    const robot = await gateway.joined({ firmware });
    await gateway.run("robots", "revoke", "midori");
    await shows(robot, "Removed by the operator");
    robot.clock.skip(30_000);
    await shows(robot, "Waiting for approval: midori");
  });

  test("a robot that has lost its secret pairs anew once the operator revokes the old one", async (t) => {
    const gateway = await Gateway.start(t);
    gateway.switchOff(await gateway.joined({ firmware }));
    const erased = await gateway.boot({ firmware });
    await shows(erased, "This ID is taken: midori");
    await gateway.run("robots", "revoke", "midori");
    erased.clock.skip(30_000);
    await isIn(erased);
  });

  test("of two robots with one id, the first gives way", async (t) => {
    const gateway = await Gateway.start(t);
    const settings = { secret: "shared" };
    const first = await gateway.joined({ firmware, settings });
    await gateway.joined({ firmware, settings });
    await shows(first, "Another robot has my ID: midori");
  });
});
