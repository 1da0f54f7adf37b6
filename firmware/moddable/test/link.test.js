import assert from "node:assert/strict";
import { test } from "node:test";

import { booted, tell, welcome, welcomed } from "./rig/script.js";

const error = (code) => ({ type: "error", code, message: "…" });

/** How long the robot stays away from now on. */
async function absence(robot) {
  const [since, count] = [robot.clock.now, robot.sockets.length];
  while (robot.sockets.length === count && robot.clock.now < since + 600_000) await robot.clock.advance(1000);
  return robot.socket.createdAt - since;
}

test("the back-off doubles from 1 s to 30 s, and starts over after a welcome", async () => {
  const robot = await booted();
  const waits = [];
  for (let attempt = 0; attempt < 7; attempt++) {
    robot.socket.emit(attempt % 2 ? "close" : "error");
    waits.push(await absence(robot));
  }
  assert.deepEqual(waits, [1000, 2000, 4000, 8000, 16_000, 30_000, 30_000]);
  await welcome(robot);
  robot.socket.emit("close");
  assert.equal(await absence(robot), 1000);
});

test("a quiet gateway is pinged, and a silent one is left after 30 s", async () => {
  const robot = await welcomed();
  const first = robot.socket;
  await robot.clock.advance(10_000);
  assert.equal(robot.sent("ping").length, 1);
  await tell(robot, { type: "pong" });
  await robot.clock.advance(29_999);
  assert.equal(first.state, "open");
  assert.equal(await absence(robot), 1001);
  assert.equal(first.state, "closed");
});

test("a socket that opens too late is closed, and has no say", async () => {
  const robot = await booted();
  const late = robot.socket;
  assert.equal(await absence(robot), 11_000);
  await welcome(robot);
  late.emit("open");
  assert.deepEqual([late.state, late.sent], ["closed", []]);
  late.emit("message", { data: JSON.stringify(error("replaced")) });
  late.emit("close");
  assert.deepEqual([robot.socket.state, robot.balloon], ["open", undefined]);
});

test("a socket that throws is replaced", async () => {
  const robot = await welcomed();
  robot.socket.send = robot.socket.close = () => assert.fail("out of memory");
  await tell(robot, { type: "invite", conversationId: "lobby" });
  assert.equal(await absence(robot), 1000);
});

for (const [code, awayMs, balloon, joinCode] of [
  ["wrongJoinCode", 5000, "Wrong join code", undefined],
  ["revoked", 30_000, "Removed by the operator", undefined],
  ["wrongSecret", 30_000, "This ID is taken: midori", "code"],
  ["replaced", 300_000, "Another robot has my ID: midori", "code"],
  ["gatewayFull", 30_000, "Refused (gatewayFull)", "code"],
  ["inviteExpired", 1000, "Looking for the gateway", "code"],
]) {
  test(`after ${code} it says why, and stays away for ${awayMs / 1000} s`, async () => {
    const robot = await welcomed({ settings: { joinCode: "code" } });
    await tell(robot, error(code));
    robot.socket.emit("close");
    assert.equal(await absence(robot), awayMs);
    assert.equal(robot.balloon, balloon);
    robot.socket.emit("open");
    assert.equal(robot.socket.sent[0].joinCode, joinCode);
  });
}

test("frames that it does not know or cannot read change nothing", async () => {
  const robot = await welcomed({ think: () => "Hello" });
  for (const data of ["{", "null", "[]", new ArrayBuffer(2)]) robot.socket.emit("message", { data });
  await tell(robot, { type: "dance" }, { type: "turn" }, { type: "cancel" }, error("constructor"));
  await tell(robot, { type: "invite", conversationId: "show", seat: "guest", novel: 1 });
  assert.deepEqual(robot.socket.sent.slice(1), [{ type: "join", conversationId: "show", seat: "guest" }]);
});

test("notices are in Japanese where the firmware has the font", async () => {
  const settings = { language: "ja" };
  const robot = await booted({ settings });
  assert.equal(robot.balloon, "ゲートウェイをさがしています");
  robot.socket.emit("open");
  await tell(robot, { type: "pending" });
  assert.equal(robot.balloon, "承認を待っています: midori");
  await tell(robot, error("revoked"));
  assert.equal(robot.balloon, "登録が取り消されました");
  assert.equal((await booted({ settings, firmware: "0.x" })).balloon, "Looking for the gateway");
});

test("it waits for the first try at Wi-Fi, and goes on even if that failed", async () => {
  let finish;
  const robot = await booted({ networkReady: new Promise((resolve) => (finish = resolve)) });
  assert.equal(robot.sockets.length, 0);
  finish({ status: "failed", reason: "no such network" });
  await robot.clock.advance(0);
  assert.equal(robot.sockets.length, 1);
});
