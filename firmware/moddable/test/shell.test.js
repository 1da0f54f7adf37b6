import assert from "node:assert/strict";
import { describe, test } from "node:test";

import { FIRMWARES } from "./rig/robot.js";
import { reconnect, tell, welcomed } from "./rig/script.js";

const [FIRST, SECOND] = ["This is the first sentence.", "This is the second one."];

// No test here joins a conversation: the operator's sound test comes without one.
const play = (playId, text, emotion) => ({ type: "play", conversationId: "test", playId, text, emotion });
const cancel = (playId) => ({ type: "cancel", conversationId: "test", playId, reason: "stopped" });
const react = (reaction, yawDegrees = 0) => ({ type: "react", conversationId: "test", reaction, yawDegrees });

async function finishSentence(robot) {
  robot.finishSentence();
  await robot.clock.advance(0);
}

for (const firmware of FIRMWARES) {
  describe(`firmware ${firmware}`, () => {
    test("a line has its face and captions, and is reported when its last sound ends", async () => {
      const robot = await welcomed({ firmware });
      robot.holdVoice();
      await tell(robot, play("p1", `${FIRST} ${SECOND}`, "doubt"));
      assert.deepEqual([robot.said, robot.balloon, robot.faces], [[FIRST], FIRST, ["DOUBTFUL"]]);
      await finishSentence(robot);
      assert.deepEqual([robot.said, robot.balloon, robot.sent("played")], [[FIRST, SECOND], SECOND, []]);
      await finishSentence(robot);
      assert.deepEqual(robot.sent("played"), [{ type: "played", playId: "p1" }]);
      assert.deepEqual([robot.balloon, robot.faces.at(-1)], [undefined, "NEUTRAL"]);
    });

    test("Japanese is captioned only where there is a font for it", async () => {
      const robot = await welcomed({ firmware });
      robot.holdVoice();
      await tell(robot, play("p1", "こんにちは"));
      assert.deepEqual([robot.said, robot.balloon], [["こんにちは"], firmware === "0.x" ? undefined : "こんにちは"]);
    });

    test("each emotion has its face, which fades", async () => {
      const robot = await welcomed({ firmware });
      await tell(robot, ...["neutral", "happy", "sad", "angry", "sleepy", "doubt"].map((name) => react(name)));
      await robot.clock.advance(3000);
      assert.deepEqual(robot.faces, ["NEUTRAL", "HAPPY", "SAD", "ANGRY", "SLEEPY", "DOUBTFUL", "NEUTRAL"]);
    });

    test("the head nods, shakes and looks, and then goes slack", async () => {
      const robot = await welcomed({ firmware });
      for (const [frame, poses] of [
        [
          react("nod", 40),
          [
            [40, 0],
            [40, -15],
            [40, 0],
          ],
        ],
        [
          react("shake", -40),
          [
            [-40, 0],
            [-25, 0],
            [-55, 0],
            [-40, 0],
          ],
        ],
        [react("look", 180), [[45, 0]]],
        [react("wink", 40), [[40, 0]]],
        [play("p1", FIRST), [[0, 0]]],
      ]) {
        await tell(robot, frame);
        await robot.clock.advance(2000);
        assert.deepEqual(
          robot.poses.splice(0),
          poses.map(([left, down]) => ({ left, down })),
        );
        assert.equal(robot.torque, false);
      }
    });

    test("a broken face, balloon and neck do not stop the voice", async () => {
      const robot = await welcomed({ firmware });
      robot.broken = true;
      await tell(robot, react("nod", 40), play("p1", FIRST));
      assert.deepEqual([robot.said, robot.sent("played")], [[FIRST], [{ type: "played", playId: "p1" }]]);
    });
  });
}

test("it can nod as it speaks, and keeps the line's face", async () => {
  const robot = await welcomed();
  robot.holdVoice();
  await tell(robot, react("nod"), play("p1", FIRST, "happy"));
  await robot.clock.advance(1000);
  assert(robot.poses.some(({ down }) => down !== 0));
  await tell(robot, react("sad"));
  assert.deepEqual(robot.faces, ["HAPPY"]);
});

test("a cancel stops between sentences, and the next line waits for the sound to end", async () => {
  const robot = await welcomed();
  robot.holdVoice();
  await tell(robot, play("p1", `${FIRST} ${SECOND}`), cancel("p1"));
  assert.equal(robot.balloon, undefined);
  await tell(robot, play("p2", "Never said"), cancel("p2"), play("p3", "Next"), cancel("p0"));
  assert.deepEqual(robot.said, [FIRST]);
  await finishSentence(robot);
  await finishSentence(robot);
  assert.deepEqual([robot.said, robot.sent("played")], [[FIRST, "Next"], [{ type: "played", playId: "p3" }]]);
});

for (const [how, voice] of [
  ["fails", async () => ({ success: false, reason: new Error("no voice server") })],
  ["rejects", () => Promise.reject(new Error("no voice server"))],
  ["throws", () => assert.fail(new Error("no voice server"))],
]) {
  test(`a voice that ${how} ends the line with an error`, async () => {
    const robot = await welcomed();
    robot.voice = voice;
    await tell(robot, play("p1", `${FIRST} ${SECOND}`));
    assert.deepEqual(robot.said, [FIRST]);
    assert.deepEqual(robot.sent("played"), [{ type: "played", playId: "p1", error: "Error: no voice server" }]);
  });
}

test("a voice that never ends is given up, and its late end is not taken for the next line's", async () => {
  const robot = await welcomed();
  robot.holdVoice();
  await tell(robot, play("p1", FIRST), play("p2", SECOND));
  await robot.clock.advance(13_000);
  assert.deepEqual(robot.said, [FIRST]);
  await robot.clock.advance(1000);
  await finishSentence(robot);
  assert.deepEqual(robot.sent("played"), [{ type: "played", playId: "p1", error: "the voice did not finish" }]);
  await finishSentence(robot);
  assert.deepEqual(robot.sent("played")[1], { type: "played", playId: "p2" });
});

test("a line goes on through an outage, and is reported after the next welcome", async () => {
  const robot = await welcomed();
  robot.holdVoice();
  await tell(robot, play("p1", FIRST));
  robot.socket.emit("error");
  await robot.clock.advance(1000);
  robot.socket.emit("open");
  assert.equal(robot.balloon, FIRST);
  await finishSentence(robot);
  assert.deepEqual([robot.balloon, robot.sent("played")], ["Looking for the gateway", []]);
  await reconnect(robot, 2000);
  assert.deepEqual(robot.socket.sent.slice(1), [{ type: "played", playId: "p1" }]);
});
