import assert from "node:assert/strict";
import { describe, test } from "node:test";

import { Lan } from "./rig/lan.js";
import { FIRMWARES } from "./rig/robot.js";
import { booted } from "./rig/script.js";

const TOKYO = { address: "127.0.0.2", port: 8780, txt: { path: "/conversation", venue: "tokyo" } };
const OSAKA = { address: "127.0.0.3", port: 9000, txt: { path: "/talk?a=b", venue: "osaka" } };

const lanWith = (...services) => Object.assign(new Lan(), { services });

for (const firmware of FIRMWARES) {
  describe(`firmware ${firmware}`, () => {
    test("finds a gateway that starts late, and again when it has moved", async () => {
      const robot = await booted({ firmware, settings: { gateway: "" } });
      await robot.clock.advance(8000);
      assert.deepEqual([robot.sockets, robot.balloon], [[], "Looking for the gateway"]);
      robot.lan.services = [TOKYO];
      await robot.clock.advance(1000);
      assert.equal(robot.socket.url, "ws://127.0.0.2:8780/conversation");

      robot.lan.services = [{ ...TOKYO, address: "127.0.0.9" }];
      robot.socket.emit("error");
      await robot.clock.advance(2000);
      assert.equal(robot.socket.url, "ws://127.0.0.9:8780/conversation");
      assert.equal(robot.lan.openBrowsers, 0);
    });

    test("a venue's name picks among gateways", async () => {
      const robot = await booted({ firmware, lan: lanWith(TOKYO, OSAKA), settings: { gateway: "", venue: "osaka" } });
      assert.equal(robot.socket.url, "ws://127.0.0.3:9000/talk?a=b");
    });
  });
}

test("a configured address wins, even when it does not answer", async () => {
  for (const [gateway, url] of [
    ["127.0.0.1", "ws://127.0.0.1:8780/conversation"],
    ["127.0.0.1:9000", "ws://127.0.0.1:9000/conversation"],
    ["wss://example.org/talk", "wss://example.org/talk"],
  ]) {
    const robot = await booted({ lan: lanWith(TOKYO), settings: { gateway } });
    await robot.clock.advance(11_000);
    assert.deepEqual(
      robot.sockets.map((socket) => socket.url),
      [url, url],
    );
  }
});

test("an address that is no WebSocket URL leaves it offline, and running", async () => {
  const robot = await booted({ lan: lanWith(TOKYO), settings: { gateway: "http://127.0.0.1:8780" } });
  await robot.clock.advance(5000);
  assert.deepEqual([robot.sockets, robot.balloon], [[], "Looking for the gateway"]);
});
