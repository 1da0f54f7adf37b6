import assert from "node:assert/strict";
import { once } from "node:events";
import { describe, test } from "node:test";

import WebSocket from "ws";

import { LOADER_PAGE } from "../core/loader-page.js";
import { answered, DIAL_CODE, dialled, hosted, listening, proofOf, say, types } from "./rig/dialler.js";
import { Lan } from "./rig/lan.js";
import { startListeningRobot } from "./rig/listening.js";
import { FIRMWARES } from "./rig/robot.js";
import { welcomed } from "./rig/script.js";
import { until } from "./rig/until.js";
import { Web } from "./rig/web.js";

const CARD = "/.well-known/stackchan-agent-card.json";
const IDLE = "midori.local 127.0.0.1 Code: abcd-efgh-2345";
const lanWith = (fields) => Object.assign(new Lan(), fields);

for (const firmware of FIRMWARES) {
  describe(`firmware ${firmware}`, () => {
    test("it announces itself, dials nobody, and talks to a dialler who has the code", async () => {
      const robot = await listening({ firmware, settings: { displayName: "みどり", joinCode: "at-home" } });
      const txt = { path: "/conversation", name: "みどり" };
      assert.deepEqual(robot.lan.announced, [{ type: "_stackchan-robot._tcp", host: "midori", port: 80, txt }]);
      assert.deepEqual([robot.web.port, robot.balloon, robot.awake], [80, IDLE, firmware === "2.x"]);

      const wire = await hosted(robot);
      assert.deepEqual([types(wire), robot.balloon], [["challenge", "hello"], undefined]);
      assert.match(wire.frames[0].nonce, /^[0-9a-f]{32}$/);
      assert(!("joinCode" in wire.frames[1]));
      const text = "あ".repeat(200);
      await say(robot, wire, { type: "invite", conversationId: "lobby" }, { type: "play", playId: "p1", text });
      assert.deepEqual([types(wire).slice(2), robot.said], [["join", "played"], [text]]);

      wire.hangUp();
      await robot.clock.advance(60_000);
      assert.deepEqual([wire.state, robot.balloon, robot.sockets], ["closed", IDLE, []]);
    });

    test("it serves the loader and its public card, and nothing else", async () => {
      const { web } = await listening({ firmware, settings: { port: 8080, position: 2, displayName: "みどり" } });
      for (const path of ["/", "/?new"]) {
        const { status, headers, body } = web.request(path);
        assert.deepEqual([status, headers["content-type"], body], [200, "text/html; charset=utf-8", LOADER_PAGE]);
      }
      assert.deepEqual(JSON.parse(web.request(CARD).body), {
        agentId: "midori",
        displayName: "みどり",
        endpointKind: "moddable",
        capabilities: { shell: true, ghost: false },
        supportedTransports: [{ kind: "websocket", url: "ws://midori.local:8080/conversation" }],
        authRequirements: [{ kind: "dialCode" }],
      });
      const refusals = [web.request("/mod.js"), web.request("/conversation"), web.request("/", { method: "POST" })];
      assert.deepEqual([web.port, ...refusals.map(({ status }) => status)], [8080, 404, 400, 405]);
    });

    test("it claims a name once it has an address, and the next if that is taken", async () => {
      const lan = lanWith({ address: undefined, taken: ["midori"] });
      const robot = await listening({ firmware, lan });
      assert.deepEqual([lan.announced, robot.balloon], [[], "midori Code: abcd-efgh-2345"]);
      lan.address = "127.0.0.5";
      await robot.clock.advance(10_000);
      assert.deepEqual([lan.announced.length, robot.balloon], [1, "midori-2.local 127.0.0.5 Code: abcd-efgh-2345"]);
    });
  });
}

test("any id makes a host name", async () => {
  const hostOf = async (agentId) => (await listening({ settings: { agentId } })).lan.announced[0].host;
  assert.equal(await hostOf("_My.Robot_1"), "my-robot-1");
  assert.match(await hostOf("みどり"), /^stackchan-[0-9a-f]{4}$/);
});

test("it listens without mDNS, and says so when it cannot listen", async () => {
  const nameless = await listening({ firmware: "1.x", modules: { mdns: undefined } });
  assert.deepEqual(types(await answered(nameless)), ["challenge", "hello"]);
  const serverless = await listening({ firmware: "0.x", modules: { "embedded:network/http/server": undefined } });
  const web = new Web();
  await listening({ web });
  for (const robot of [serverless, await listening({ web })]) assert.equal(robot.balloon, "Cannot listen");
});

test("the older server's idle connections are few, and time out", async () => {
  const robot = await listening({ firmware: "0.x" });
  const idle = Array.from({ length: 5 }, () => robot.web.connect());
  assert.equal(idle.filter(({ closed }) => !closed).length, 4);
  await robot.clock.advance(10_000);
  assert(idle.every(({ closed }) => closed));
});

describe("the dial code", () => {
  test("is made once, and is each robot's own", async () => {
    const settings = { dialCode: "" };
    const robot = await listening({ settings });
    const [code] = /(?<=Code: )([a-hjkmnp-z2-9]{4}-){2}[a-hjkmnp-z2-9]{4}$/.exec(robot.balloon);
    assert.equal((await answered(robot, code.replaceAll("-", ""))).frames[1].type, "hello");
    assert.equal((await listening({ settings, flash: robot.flash })).balloon, robot.balloon);
    assert.notEqual((await listening({ settings })).balloon, robot.balloon);
  });

  test("may be set in any case, with hyphens and spaces, and at any length from 8", async () => {
    for (const [dialCode, key] of [
      ["Open-Se same", "opensesame"],
      [12345678, "12345678"],
      ["ひらけごま".repeat(5), "ひらけごま".repeat(5)],
    ]) {
      assert.equal((await answered(await listening({ settings: { dialCode } }), key)).frames[1].type, "hello");
    }
    const robot = await listening({ settings: { dialCode: "abc-def-g" } });
    assert.deepEqual([robot.web.port, robot.balloon], [undefined, "dialCode needs 8 characters or more"]);
  });

  test("leads to a lasting secret that no gateway which the robot dials has seen", async () => {
    for (const settings of [{}, { secret: "mine" }]) {
      const dialling = await welcomed({ settings });
      const secretOf = async () =>
        (await answered(await listening({ settings, flash: dialling.flash }))).frames[1].secret;
      assert.notEqual(await secretOf(), dialling.sent("hello")[0].secret);
      assert.equal(await secretOf(), await secretOf());
    }
  });
});

describe("diallers", () => {
  test("a wrong, replayed or malformed proof gets nothing, and does not disturb the host", async () => {
    const robot = await listening();
    const host = await hosted(robot);
    for (const wrong of [
      (challenge) => proofOf(challenge, "another-code"),
      () => proofOf(host.frames[0]),
      (challenge) => ({ type: "proof", mac: `${proofOf(challenge).mac}0` }),
      (challenge) => ({ type: "proof", mac: [proofOf(challenge).mac] }),
      () => ({ type: "proof", mac: "" }),
    ]) {
      const wire = await dialled(robot);
      await say(robot, wire, wrong(wire.frames[0]), proofOf(wire.frames[0]));
      await robot.clock.advance(1000);
      assert.deepEqual([types(wire), wire.state], [["challenge", "wrongProof"], "closed"]);
    }
    assert.deepEqual([types(host), host.state, robot.balloon], [["challenge", "hello"], "open", undefined]);
  });

  test("the unproven are not obeyed, and have 5 s and 1 KiB", async () => {
    const robot = await listening();
    const [slow, wordy] = [await dialled(robot), await dialled(robot)];
    await say(robot, slow, "{", "null", "", { type: "welcome" }, { type: "play", playId: "p1", text: "Hello" });
    slow.send(proofOf(slow.frames[0]), { binary: true });
    await say(robot, wordy, { ...proofOf(wordy.frames[0]), padding: "x".repeat(1024) });
    await robot.clock.advance(4999);
    assert.deepEqual([slow.state, wordy.state], ["open", "closed"]);
    await robot.clock.advance(1000);
    assert.deepEqual([slow.state, types(slow), types(wordy), robot.said], ["closed", ["challenge"], ["challenge"], []]);
  });

  test("a fourth unproven socket closes the oldest, and never the host", async () => {
    const robot = await listening();
    const wires = [await hosted(robot)];
    while (wires.length < 5) wires.push(await dialled(robot));
    assert.deepEqual(
      wires.map(({ state }) => state),
      ["open", "closing", "open", "open", "open"],
    );
    assert.equal(new Set(wires.map(({ frames }) => frames[0].nonce)).size, 5);
  });

  test("after a wrong proof the next waits a second, even if it is right", async () => {
    const robot = await listening();
    const wires = [await answered(robot, "guess-1"), await answered(robot, "guess-2"), await answered(robot)];
    const verdicts = () => wires.map((wire) => types(wire)[1]);
    await robot.clock.advance(999);
    assert.deepEqual(verdicts(), ["wrongProof", undefined, undefined]);
    await robot.clock.advance(1000);
    assert.deepEqual(verdicts(), ["wrongProof", "wrongProof", undefined]);
    await robot.clock.advance(1);
    assert.equal(verdicts()[2], "hello");
  });

  test("one that leaves while its proof waits does not replace the host", async () => {
    const robot = await listening();
    const host = await hosted(robot);
    await answered(robot, "a-guess");
    (await answered(robot)).cut();
    await robot.clock.advance(2000);
    assert.equal(host.state, "open");
  });

  test("a newly proven one replaces the host, which has no more say", async () => {
    const robot = await listening();
    const [first, second] = [await hosted(robot), await hosted(robot)];
    assert.deepEqual([types(first), first.state], [["challenge", "hello", "replaced"], "closing"]);
    await say(robot, first, { type: "play", playId: "p1", text: "Hello" });
    first.cut();
    await robot.clock.advance(9000);
    assert.deepEqual([second.state, robot.said, robot.balloon], ["open", [], undefined]);
  });

  test("a silent host is pinged, and then dropped", async () => {
    const robot = await listening();
    const wire = await hosted(robot);
    await robot.clock.advance(31_000);
    assert.deepEqual([types(wire).at(-1), wire.state, robot.balloon], ["ping", "closed", IDLE]);
  });

  test("a refusal shows for 5 s, and then the code again", async () => {
    const robot = await listening();
    await say(robot, await hosted(robot), { type: "error", code: "revoked" });
    assert.equal(robot.balloon, "Removed by the operator");
    await robot.clock.advance(5000);
    assert.equal(robot.balloon, IDLE);
  });
});

test("the loader is small, asks for nothing outside, and does not pass for the host page", () => {
  assert(Buffer.byteLength(LOADER_PAGE) < 3000);
  assert.doesNotMatch(LOADER_PAGE, /\/\/|<meta name="stackchan-host"/);
  new Function(/<script>(.*)<\/script>/s.exec(LOADER_PAGE)[1]);
});

test("two robots listen on real sockets in one process", async (t) => {
  for (const agentId of ["midori", "ao"]) {
    const { port, said, stop } = await startListeningRobot({ agentId, dialCode: DIAL_CODE });
    t.after(stop);
    assert.equal((await (await fetch(`http://127.0.0.1:${port}${CARD}`)).json()).agentId, agentId);
    const socket = new WebSocket(`ws://127.0.0.1:${port}/conversation`);
    const next = async () => JSON.parse((await once(socket, "message"))[0]);
    socket.send(JSON.stringify(proofOf(await next())));
    assert.equal((await next()).card.agentId, agentId);
    socket.send(JSON.stringify({ type: "play", playId: "p1", text: agentId }));
    await until("the line", () => said.includes(agentId));
  }
});
