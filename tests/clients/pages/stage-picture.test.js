// What the stage shows: faces, captions and signs.

import assert from "node:assert/strict";
import { test } from "node:test";

import { MONITOR, PHONE, screenshot, until } from "./rig.js";
import { CHARTER, ENDLESS, caption, control, face, heading, join, openStage, say, start, venue } from "./stage-rig.js";

const gaze = (page, id) => face(page, id).evaluate(({ style }) => Number(style.getPropertyValue("--look-x")));

/** Notes each gesture, and each change of a face's eyes and mouth. */
function watchFaces() {
  window.moves = new Set();
  const { animate } = Element.prototype;
  Element.prototype.animate = function (keyframes, options) {
    window.moves.add(`${this.closest(".actor").dataset.id} ${options.id}`);
    return animate.call(this, keyframes, options);
  };
  const note = ({ target }) => {
    const id = target.closest(".actor")?.dataset.id;
    window.moves.add(`${id} mouth ${target.dataset.mouth}`);
    if (target.hasAttribute("data-blinking")) window.moves.add(`${id} blink`);
  };
  const attributeFilter = ["data-mouth", "data-blinking"];
  new MutationObserver((changes) => changes.forEach(note)).observe(document, { subtree: true, attributeFilter });
}

const move = (page, name) => until(name, () => page.evaluate((name) => window.moves.has(name), name));

/** Ao, between two listeners, says a happy line to Kiiro and does not finish it. */
async function stageAoSpeaking(options) {
  await start();
  const page = await openStage({ initScript: watchFaces, ...options });
  const line = { content: ENDLESS, emotion: "happy", targets: ["Kiiro"] };
  const robots = {
    midori: await join("Midori"),
    ao: await join("Ao", { autoPlay: false, answer: () => line }),
    kiiro: await join("Kiiro", { answer: () => undefined }),
  };
  await say("Hello", "ao");
  await caption(page, ENDLESS);
  return { page, ...robots };
}

test("the speaker talks and shows its emotion, while the others look at it, nod and blink", async () => {
  const { page, ao, midori } = await stageAoSpeaking({ reducedMotion: false });
  await face(page, "ao", '[data-talking][data-emotion="happy"]').waitFor();
  assert.equal(await page.locator(".actor .face[data-talking]").count(), 1);
  assert.equal(await page.locator(".byline").innerText(), "Ao\n→ Kiiro\nsigned by its venue");
  assert.match(await page.locator("#topic").innerText(), /Tea/);
  assert.deepEqual(await page.locator('[data-place="here"] .name').allInnerTexts(), ["Midori", "Ao", "Kiiro"]);
  assert.deepEqual([await gaze(page, "midori"), await gaze(page, "kiiro")], [1, -1]);
  for (const name of ["kiiro nod", "ao mouth wide", "midori blink"]) await move(page, name);

  for (const content of ["shake", "sad"]) {
    midori.send({ type: "event", event: { conversationId: "booth", eventId: content, act: "reaction", content } });
  }
  await move(page, "midori shake");
  await face(page, "midori", '[data-emotion="sad"]').locator(".face-tear").waitFor();

  ao.send({ type: "played", playId: ao.frames.findLast(({ type }) => type === "play").playId });
  await face(page, "ao", ":not([data-talking])").waitFor();
});

test("with reduced motion, the faces keep still and still show who speaks", async () => {
  const { page } = await stageAoSpeaking({ reducedMotion: true, withClock: true });
  await face(page, "ao", '[data-emotion="happy"]').locator(".face-mouth-half").waitFor();
  // Long enough for every face to have blinked.
  await page.clock.runFor(6000);
  const moves = await page.evaluate(() => [...window.moves].filter((name) => /nod|blink|wide/.test(name)));
  assert.deepEqual(moves, []);
  assert.equal(await page.evaluate(() => document.getAnimations().length), 0);
});

test("a person gets a face by speaking, and the question stays up for its answer", async () => {
  await start();
  const page = await openStage();
  const answer = {};
  await join("Ao", { answer: () => new Promise((resolve) => (answer.give = resolve)) });
  await say("What is tea?", "ao");
  await caption(page, "What is tea?");
  assert.deepEqual(await page.locator('[data-place="people"] .name').allInnerTexts(), ["Guest"]);
  await face(page, "ao", "[data-thinking]").waitFor();

  (await until("Ao's turn", () => answer.give))("A hot drink.");
  await caption(page, "A hot drink.");
  const announced = await page.getByRole("log").locator("p").allTextContents();
  assert.deepEqual(announced, ["Guest: What is tea?",  "Ao: A hot drink."]);
  assert.match(await page.locator("#aside").innerText(), /What is tea\?/);
});

// Other venues and deleted messages take a homeserver, so this test adds them to what the gateway sends.
test("faces are grouped by venue, and a deleted message leaves the screen", async () => {
  await start();
  await join("Ao", { autoPlay: false });
  const page = await openStage();
  const far = (name, venue) => ({ id: `@${name}:example.org`, name, kind: "agent", venue, state: "listening" });
  const others = [far("Momo", "osaka"), far("Pico", "berlin"), far("Tama", "osaka")];
  let deleteLine;
  await page.routeWebSocket(/stage\?/, (socket) =>
    socket.connectToServer().onMessage((text) => {
      const frame = JSON.parse(text);
      frame.participants?.unshift(...others);
      if (frame.type === "line") deleteLine ??= () => socket.send(JSON.stringify({ type: "retract", ...frame.line }));
      socket.send(JSON.stringify(frame));
    }),
  );
  await page.reload();
  await heading(page, "berlin via Matrix");
  const names = (platforms) => platforms.map((it) => [...it.querySelectorAll("bdi")].map((name) => name.textContent));
  const groups = [["home", "Ao"], ["berlin", "Pico"], ["osaka", "Momo", "Tama"]];
  assert.deepEqual(await page.locator(".platform").evaluateAll(names), groups);

  await say(ENDLESS);
  await caption(page, ENDLESS);
  (await until("the line", () => deleteLine))();
  await page.waitForFunction(() => !document.body.textContent.includes("長"));
});

test("a name, a line and a topic are text, never markup", async () => {
  const markup = "<img src=x onerror=alert(1)>";
  await start({ topics: [markup] });
  const page = await openStage();
  await join("Ao", { name: markup, answer: () => "1 < 2 && &lt;i&gt; \\o/ <3" });
  await control("say", { text: "Hello", to: ["ao"], name: "<b>Guest</b>" });
  await page.locator(".byline .who").getByText(markup).waitFor();
  assert.deepEqual(await page.locator(".name").allTextContents(), [markup, "<b>Guest</b>"]);
  assert.equal(await page.locator("#topic bdi").textContent(), markup);
  assert.match(await page.locator(".sheet").textContent(), /^1 < 2 &&/);
  assert.equal(await page.locator("main :is(img, b)").count(), 0);
});

test("forty long names and the longest line fit a monitor and a phone, and the line turns its pages", async () => {
  await start();
  const line = "むかしむかし、あるところに小さなロボットがいました。".repeat(20).slice(0, 500);
  const robot = (n) => ({ name: `${n} ${"Featherstonehaugh".repeat(3)}`, autoPlay: n > 0, answer: () => line });
  await Promise.all(Array.from({ length: 40 }, (_, n) => join(`r${n}`, robot(n))));
  const page = await openStage({ viewport: MONITOR });
  await page.clock.install();
  await say("Hello", "r0");
  await caption(page, line);

  for (const viewport of [MONITOR, PHONE]) {
    await page.setViewportSize(viewport);
    const strays = () =>
      page.evaluate(() => {
        const outside = (selector, frame) =>
          [...document.querySelectorAll(selector)].filter((node) => {
            const [a, b] = [node, node.closest(frame)].map((it) => it.getBoundingClientRect());
            return a.left < b.left - 1 || a.right > b.right + 1 || a.top < b.top - 1 || a.bottom > b.bottom + 1;
          });
        const pairs = [[".actor", ".platform"], [".platform", "#cast"], [".sheet", "#bubble"], ["main > *", "body"]];
        return pairs.flatMap((pair) => outside(...pair)).length;
      });
    await until(`everything to fit ${viewport.width} pixels`, async () => (await strays()) === 0);
    assert.equal(await page.locator(".actor").count(), 41);
    assert.ok((await face(page, "r39").boundingBox()).width > viewport.width / 30);
    await screenshot(page, `stage-crowd-${viewport.width}`);
  }

  const rowsTurned = () => page.locator(".sheet").evaluate((sheet) => sheet.scrollTop);
  assert.equal(await rowsTurned(), 0);
  await page.clock.fastForward(30_000);
  await until("the next page", rowsTurned);
});

test("a long talk leaves no more on the page than a short one", async () => {
  await start({ limits: { ...CHARTER.limits, robot_turns: 30 } });
  const page = await openStage();
  let lines = 0;
  for (const name of ["Ao", "Midori"]) await join(name, { answer: () => `Line ${++lines}.` });
  await heading(page, "The robots are resting");
  assert.ok(lines >= 30);
  assert.equal(await page.getByRole("log").locator("p").count(), 3);
  assert.equal(await page.locator(".face").count(), 2);
});

test("it says why nobody talks, and the stop button takes the words off the screen", async () => {
  const { page, midori } = await stageAoSpeaking();
  await venue.command({ command: "silence", on: true });
  await heading(page, "Quiet for a moment");
  assert.doesNotMatch(await page.locator("main").textContent(), /長|Hello/);
  await venue.command({ command: "silence", on: false });

  await control("mute", { agent: "kiiro" });
  await face(page, "kiiro").locator(".face-mouth-muted").waitFor();
  await midori.close();
  await page.locator('.actor[data-id="midori"]').getByText("offline").waitFor();
  await control("pause");
  await heading(page, "Taking a short break");
  await control("end");
  await heading(page, "That’s all for now");
});
