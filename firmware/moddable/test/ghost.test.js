import assert from "node:assert/strict";
import { test } from "node:test";

import { ME, reconnect, tell, welcomed } from "./rig/script.js";

const conversationId = "lobby";
const turn = (decisionId) => ({ type: "turn", conversationId, timeoutMs: 15_000, decision: { decisionId } });
const line = (eventId) => ({ conversationId, eventId, sender: { id: "ao" }, act: "inform", content: eventId });
const drafts = (robot) => robot.sent("event").map(({ event }) => event);

/** A ghost whose thoughts end when the test says so. */
async function pondering() {
  const thoughts = [];
  const robot = await welcomed({ think: (prompt) => new Promise((answer) => thoughts.push({ prompt, answer })) });
  return { robot, thoughts };
}

const happy = { emotion: "happy", targets: ["あお"] };
for (const [how, think, words] of [
  ["text is a line", () => "Hello", { act: "inform", content: "Hello" }],
  [
    "a line may have a face and targets",
    async () => ({ text: "Hi", ...happy }),
    { act: "inform", content: "Hi", ...happy },
  ],
  ["nothing is a pass", () => undefined, { act: "refuse" }],
  ["an exception is a failure", () => assert.fail("no model"), { act: "failure" }],
  ["nonsense is a failure", () => 42, { act: "failure" }],
]) {
  test(how, async () => {
    const robot = await welcomed({ think });
    await tell(robot, turn("d1"));
    const eventId = `${robot.sent("hello")[0].sessionNonce}-1`;
    assert.deepEqual(drafts(robot), [{ conversationId, decisionId: "d1", eventId, ...words }]);
    assert.deepEqual(robot.said, []);
  });
}

test("the prompt has the briefing, the latest summary, and the last lines but for deleted ones", async () => {
  const { robot, thoughts } = await pondering();
  await tell(robot, { type: "joined", conversationId, briefing: "Be kind", summary: { currentTopic: "Hello" } });
  await tell(robot, ...[..."abcdefghi"].map((id) => ({ type: "event", event: line(id) })), turn("d1"));
  thoughts[0].answer("mine");
  await tell(robot);
  await tell(
    robot,
    { type: "ack", conversationId, eventId: drafts(robot)[0].eventId },
    { type: "redact", conversationId, eventId: "e" },
    { type: "summary", conversationId, summary: { currentTopic: "Tea" } },
    { ...turn("d2"), replyTo: line("i") },
  );
  const { briefing, summary, history, replyTo } = thoughts[1].prompt;
  assert.deepEqual([briefing, summary.currentTopic, replyTo.content], ["Be kind", "Tea", "i"]);
  assert.deepEqual(
    Array.from(history, ({ content }) => content),
    [..."cdfghi", "mine"],
  );
  assert.equal(history.at(-1).sender.id, ME.id);
});

test("a cancelled or overtaken thought is not sent", async () => {
  const { robot, thoughts } = await pondering();
  await tell(robot, turn("d1"), { type: "cancel", conversationId, decisionId: "d1" });
  assert.equal(thoughts[0].prompt.cancelled, true);
  await tell(robot, turn("d2"), turn("d3"), { type: "cancel", conversationId, decisionId: "d2" });
  for (const { answer } of thoughts) answer("Hello");
  await tell(robot);
  assert.deepEqual(
    drafts(robot).map(({ decisionId }) => decisionId),
    ["d3"],
  );
});

test("a turn that comes again after a reconnect is thought about once", async () => {
  const { robot, thoughts } = await pondering();
  await tell(robot, turn("d1"));
  await reconnect(robot);
  await tell(robot, turn("d1"));
  for (const { answer } of thoughts) answer("Hello");
  await tell(robot);
  assert.deepEqual([thoughts.length, drafts(robot).length], [1, 1]);
});

for (const type of ["ack", "cancel", "error"]) {
  test(`an event is sent again after each reconnect, until its ${type}`, async () => {
    const robot = await welcomed({ think: () => undefined });
    await tell(robot, turn("d1"));
    const [draft] = drafts(robot);
    await reconnect(robot);
    await tell(robot, { type, conversationId, eventId: draft.eventId });
    await reconnect(robot);
    assert.deepEqual(drafts(robot), [draft, draft]);
  });
}
