import assert from "node:assert/strict";
import { verify } from "node:crypto";
import { test } from "node:test";

import { CRYPT } from "./rig/crypt.js";
import { answered, listening } from "./rig/dialler.js";
import { reconnect, tell, welcomed } from "./rig/script.js";

const settings = { sign: true };
const think = () => "Hello";
const keyOf = (robot) => robot.sent("hello")[0].card.publicKey;

async function draft(robot) {
  const decisionId = `d${robot.sent("event").length}`;
  await tell(robot, { type: "turn", conversationId: "lobby", decision: { decisionId } });
  return robot.sent("event").at(-1).event;
}

function verifies(signature, payload, key) {
  const [head, , bytes] = signature.split(".");
  const signed = Buffer.from(`${head}.${Buffer.from(payload).toString("base64url")}`);
  return verify("sha256", signed, { key, format: "jwk", dsaEncoding: "ieee-p1363" }, Buffer.from(bytes, "base64url"));
}

test("a line has a detached JWS over its canonical JSON, by the key on the card", async () => {
  for (const [text, canonical] of [
    ["a", "a"],
    ["ab", "ab"],
    ["abc", "abc"],
    ['こんにちは😀 "a/b"\\\n\u001f\u2028', 'こんにちは😀 \\"a/b\\"\\\\\\n\\u001f\u2028'],
  ]) {
    const robot = await welcomed({ settings, think: () => ({ text, emotion: "happy" }) });
    const { signature, eventId } = await draft(robot);
    assert.match(signature, /^[\w-]+\.\.[\w-]{86}$/);
    assert.deepEqual(JSON.parse(Buffer.from(signature.split(".")[0], "base64url")), {
      alg: "ES256",
      typ: "stackchan-event",
      jwk: keyOf(robot),
      conversationId: "lobby",
      agentId: "midori",
    });
    const payload = `{"act":"inform","content":"${canonical}","contentType":"text/plain","eventId":"${eventId}"}`;
    assert(verifies(signature, payload, keyOf(robot)));
    assert(!verifies(signature, `${payload} `, keyOf(robot)));
  }
});

test("the key outlives a reboot, is each robot's own, and only its public part is shown", async () => {
  const robot = await welcomed({ settings, think });
  assert.deepEqual(Object.keys(keyOf(robot)), ["kty", "crv", "x", "y"]);
  assert.notDeepEqual(keyOf(await welcomed({ settings, think })), keyOf(robot));
  const rebooted = await listening({ settings, think, flash: robot.flash });
  assert.deepEqual((await answered(rebooted)).frames[1].card.publicKey, keyOf(robot));
  assert.deepEqual(
    JSON.parse(rebooted.web.request("/.well-known/stackchan-agent-card.json").body).publicKey,
    keyOf(robot),
  );
});

test("the nonce is that of RFC 6979's example", async () => {
  // Its appendix A.2.5: the hash is that of "sample", whatever the line.
  class Digest extends CRYPT.crypt.Digest {
    write(bytes) {
      super.write(Buffer.from(bytes).toString().startsWith("eyJhbGci") ? Buffer.from("sample") : bytes);
    }
  }
  const flash = new Map([["talk.signingKey", "c9afa9d845ba75166b5c215767b1d6934e50c3db36e89b127b8a622b120f6721"]]);
  const { signature } = await draft(await welcomed({ settings, think, flash, modules: { crypt: { Digest } } }));
  assert.equal(
    Buffer.from(signature.split(".")[2], "base64url").toString("hex"),
    "efd48b2aacb6a8fd1140dd9cd45e81d69d2c877b56aaf991c34d0ea84eaf3716" +
      "f7cb1c942d657c41d436c7a1b6e29f65f3e900dbb9aff4064dc4ab2f843acda8",
  );
});

test("a line is sent again unchanged, and one that is refused gives the turn back unsigned", async () => {
  const robot = await welcomed({ settings, think });
  const line = await draft(robot);
  await reconnect(robot);
  await tell(robot, { type: "error", code: "wrongSignature", eventId: line.eventId });
  const [, again, pass] = robot.sent("event").map(({ event }) => event);
  assert.deepEqual([again, pass.act, pass.signature], [line, "failure", undefined]);
});

test("a line that cannot be signed is a failure", async () => {
  class ecdsa {
    sign() {
      throw new Error("out of memory");
    }
  }
  assert.equal((await draft(await welcomed({ settings, think, modules: { ecdsa } }))).act, "failure");
});

test("nothing is signed unasked", async () => {
  const robot = await welcomed({ think });
  assert.deepEqual([keyOf(robot), (await draft(robot)).signature], [undefined, undefined]);
});

for (const [options, why] of [
  [{ think, modules: { ecdsa: undefined, rng: undefined } }, "lacks ecdsa, rng"],
  [{}, "no ghost"],
]) {
  test(`it says that it cannot sign, and talks on: ${why}`, async () => {
    const robot = await welcomed({ settings, ...options });
    assert.deepEqual([robot.balloon, keyOf(robot)], ["Cannot sign", undefined]);
    assert(robot.traced.join().includes(why));
    if (options.think) assert.equal((await draft(robot)).content, "Hello");
  });
}
