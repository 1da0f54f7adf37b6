// The whole MOD, with a stand-in for the firmware's Bluetooth. No radio is used.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";

import { StillClock } from "./rig/clocks.js";
import { loadMod } from "./rig/load.js";
import { ScriptedSocket } from "./rig/sockets.js";

const TABLE = JSON.parse(readFileSync(new URL("../../../docs/robots/bluetooth-bytes.json", import.meta.url), "utf8"));
const [INVITATION, ANOTHER] = TABLE.invitations;
const HOME = "ws://127.0.0.1:8780/conversation";
const ASKING = `${INVITATION.host} - touch to join`;

const hex = (bytes) => Buffer.from(bytes).toString("hex").replace(/..(?!$)/g, "$& ");
const bytesOf = (text) => Uint8Array.from(Buffer.from(text.replaceAll(" ", ""), "hex"));

/** What Moddable makes of each key of an advertisement: the field's type, and its bytes. */
const FIELDS = {
  flags: (flags) => [0x01, flags],
  completeUUID128List: ([uuid]) => [0x07, ...new Uint8Array(uuid)],
  shortName: (name) => [0x08, ...Buffer.from(name)],
  completeName: (name) => [0x09, ...Buffer.from(name)],
  manufacturerSpecific: ({ identifier, data }) => [0xff, identifier & 0xff, identifier >> 8, ...data],
};

function packet(fields) {
  const bytes = Object.entries(fields).map(([key, value]) => FIELDS[key](value)).flatMap((it) => [it.length, ...it]);
  assert.ok(bytes.length <= 31);
  return hex(bytes);
}

async function boot({ settings, ghost, hasScreen = true, hasUart = true, isTaken = false } = {}) {
  const robot = { clock: new StillClock(), sockets: [], log: "", touch: () => touch.onEvent?.({ phase: "began" }) };
  class UartServer {
    constructor() {
      if (isTaken) throw new Error("BLE already initialized");
      robot.uart = this;
    }
    startAdvertising({ advertisingData, scanResponseData }) {
      robot.onAir = [packet(advertisingData), packet(scanResponseData)];
    }
    stopAdvertising() {
      robot.onAir = undefined;
    }
    disconnect() {
      this.onDisconnected();
    }
  }
  const modules = {
    "mod/config": { talk: { agentId: "midori", gateway: HOME, language: "en", ...settings } },
    modules: { has: (name) => name in modules, importNow: (name) => modules[name] },
    preference: { get() {}, set() {} },
    time: { ticks: 0 },
    timer: robot.clock,
    WebSocket: class extends ScriptedSocket {
      constructor(url) {
        super(url);
        robot.sockets.push(this);
      }
    },
    ...(hasUart && { uartserver: UartServer }),
    ...(ghost && { "talk-ghost": () => {} }),
  };
  const touch = {};
  const mod = await loadMod(modules, { device: {}, trace: (text) => (robot.log += text) });
  mod.onContextCreated({
    audio: { say: () => new Promise(() => {}) },
    face: { setEmotion() {} },
    motion: { async setPose() {}, async setTorque() {} },
    ui: { showBalloon: (text) => (robot.balloon = text), hideBalloon: () => (robot.balloon = undefined) },
    connectivity: {},
    input: hasScreen ? { touch } : {},
  });
  await robot.clock.advance(0);
  robot.uart?.onReady();
  return Object.assign(robot, {
    write(pieces) {
      for (const piece of pieces) robot.uart.onCharacteristicWritten({ name: "rx" }, bytesOf(piece).buffer);
    },
    read: () => hex(new Uint8Array(robot.uart.onCharacteristicRead({ name: "tx" }))),
    async touchAfter(ms) {
      await robot.clock.advance(ms);
      robot.touch();
      await robot.clock.advance(0);
    },
    hasMoved: () => robot.sockets.some(({ url }) => url !== HOME),
  });
}

async function visited(options) {
  const robot = await boot(options);
  robot.uart.onConnected();
  return robot;
}

/** The ticket and the state. */
const answer = (robot) => robot.read().slice(3, 8);

test("it advertises the table's cards, and never its join code", async () => {
  for (const { displayName, ghost, name, advertisement, scanResponse } of TABLE.cards) {
    const robot = await boot({ ghost, settings: { displayName, joinCode: "7hq2mxw4" } });
    assert.deepEqual([robot.onAir, robot.uart.deviceName], [[advertisement, scanResponse], name]);
  }
});

test("it shows each of the table's invitations, and follows it after a touch", async () => {
  for (const { gateway, joinCode, host, pieces } of TABLE.invitations) {
    const robot = await visited();
    robot.write(pieces);
    await robot.clock.advance(5000);
    assert.deepEqual([robot.balloon, robot.hasMoved()], [`${host} - touch to join`, false]);
    await robot.touchAfter(0);
    const socket = robot.sockets.at(-1);
    socket.emit("open");
    assert.deepEqual([socket.url, socket.sent[0].joinCode ?? ""], [gateway, joinCode]);
    assert.doesNotMatch(robot.balloon ?? "", /touch/);
    assert.ok(!joinCode || !robot.log.includes(joinCode));
  }
});

test("it answers with the table's statuses", async () => {
  const waysTo = {
    idle() {},
    waiting: (robot) => robot.write(INVITATION.pieces),
    taken: (robot) => (waysTo.waiting(robot), robot.touchAfter(1000)),
    untouched: (robot) => (waysTo.waiting(robot), robot.clock.advance(30_000)),
    refused: (robot) => robot.write(["ff 80"]),
  };
  for (const { state, agentId, bytes } of TABLE.statuses) {
    const robot = await visited({ settings: { agentId } });
    await waysTo[state](robot);
    assert.equal(robot.read(), bytes, state);
  }
});

test("it refuses what the table says, and what is too long, and then takes a good one", async () => {
  const endless = Array.from({ length: 40 }, (_, index) => hex([7, index, ...Array(18).fill(0x61)]));
  for (const { why, pieces } of [...TABLE.refused, { why: "endless", pieces: endless }]) {
    const robot = await visited();
    robot.write(["", "07", ...pieces]);
    await robot.touchAfter(1000);
    assert.deepEqual([answer(robot), robot.hasMoved()], ["07 04", false], why);
    robot.write(INVITATION.pieces);
    assert.equal(robot.balloon, ASKING, why);
  }
});

test("a touch counts only once the address could be read, and not after 30 s", async () => {
  const robot = await visited();
  robot.touch();
  robot.write(INVITATION.pieces);
  await robot.touchAfter(999);
  assert.equal(answer(robot), "07 01");
  await robot.touchAfter(29_001);
  assert.deepEqual([answer(robot), robot.hasMoved()], ["07 03", false]);
  assert.notEqual(robot.balloon, ASKING);
});

test("a second invitation does not replace the one on the screen", async () => {
  const robot = await visited();
  robot.write([...INVITATION.pieces, ...ANOTHER.pieces, "09 80"]);
  assert.deepEqual([answer(robot), robot.balloon], ["07 01", ASKING]);
  await robot.touchAfter(1000);
  assert.equal(robot.sockets.at(-1).url, INVITATION.gateway);
});

test("a sender that goes takes its invitation along, whole or begun", async () => {
  const robot = await visited();
  robot.write([...INVITATION.pieces, ANOTHER.pieces[0]]);
  robot.uart.onDisconnected();
  robot.uart.onConnected();
  robot.write(ANOTHER.pieces.slice(1));
  await robot.touchAfter(1000);
  assert.deepEqual([answer(robot), robot.hasMoved()], ["00 00", false]);
  assert.notEqual(robot.balloon, ASKING);
});

test("a sender that stays is sent away after a minute, so that others can find the robot", async () => {
  const robot = await visited();
  await robot.clock.advance(59_999);
  assert.equal(robot.onAir, undefined);
  await robot.clock.advance(1);
  assert.equal(robot.onAir[0], TABLE.cards[0].advertisement);
});

test("it goes without Bluetooth where that is off, absent or in use, or there is no screen to touch", async () => {
  const off = { settings: { bluetooth: false } };
  for (const options of [off, { hasUart: false }, { isTaken: true }, { hasScreen: false }]) {
    const robot = await boot(options);
    assert.deepEqual([robot.uart, robot.sockets[0].url], [undefined, HOME]);
  }
});

test("the address shows over a line's caption, since a touch counts then too", async () => {
  const robot = await visited();
  const tell = (frame) => robot.sockets[0].emit("message", { data: JSON.stringify(frame) });
  robot.sockets[0].emit("open");
  tell({ type: "welcome", you: { id: "midori", name: "midori", kind: "agent" } });
  tell({ type: "play", conversationId: "lobby", playId: "p1", text: "Hello.", emotion: "happy" });
  await robot.clock.advance(0);
  assert.equal(robot.balloon, "Hello.");
  robot.write(INVITATION.pieces);
  assert.equal(robot.balloon, ASKING);
  robot.uart.onDisconnected();
  assert.notEqual(robot.balloon, ASKING);
});
