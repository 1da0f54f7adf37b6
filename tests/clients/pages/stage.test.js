// The stage, in a real Chromium against a real gateway.

import assert from "node:assert/strict";
import { after, afterEach, before, test } from "node:test";

import { MONITOR, PHONE, connectRobot, openBrowser, screenshot, startVenue, until } from "./rig.js";

// Robots only answer people, so each test decides who speaks and when.
const CHARTER = {
  band: "booth",
  language: "en",
  topics: ["Tea"],
  limits: { robot_turns: 0, pause_ms: 0, turn_timeout_ms: 120_000 },
  safety: { max_chars: 500 },
};
// No deadline of the page's or the gateway's ends this line within a test's patience.
const ENDLESS = "長".repeat(300);

// Writes a WAV of 0.3 s, or fails if asked to say "hoarse".
const SYNTHESISER = `
  const fs = require("node:fs");
  if (fs.readFileSync(0, "utf8").includes("hoarse")) process.exit(1);
  const header = "UklGRqQlAABXQVZFZm10IBAAAAABAAEAgD4AAAB9AAACABAAZGF0YYAlAAA=";
  const samples = Int16Array.from({ length: 4800 }, (_, n) => 8000 * Math.sin(n / 5));
  fs.writeSync(1, Buffer.concat([Buffer.from(header, "base64"), Buffer.from(samples.buffer)]));`;
const VOICE = `[[voice]]\nname = "test"\ncommand = ${JSON.stringify([process.execPath, "-e", SYNTHESISER])}\n`;

let browser;
let venue;

before(async () => (browser = await openBrowser()));
after(() => browser.close());
afterEach(async () => {
  await venue?.stop();
  await browser.closePages();
});

/** JSON is YAML. */
async function start(charter = {}, config = undefined) {
  venue = await startVenue({ charter: JSON.stringify({ ...CHARTER, ...charter }), config });
}

/** A small window draws faster. `withClock` lets the test wind the page's time on. */
async function openStage({ withClock = false, ...options } = {}) {
  const page = await browser.open(venue.links.stage, { viewport: { width: 960, height: 540 }, ...options });
  if (withClock) await page.clock.install().then(() => page.reload());
  await page.locator("#sound").waitFor();
  return page;
}

async function join(name, options = {}) {
  const robot = await connectRobot(venue, { agentId: name.toLowerCase(), name, ...options });
  await robot.waitFor(({ type }) => type === "joined");
  return robot;
}

const control = (action, fields) => venue.command({ command: "control", action, ...fields });
const say = (text, to) => control("say", { text, to: to ? [to] : [], name: "Guest" });
const sounding = async () => (await venue.status()).conversations[0].sounding?.name;
const face = (page, id, state = "") => page.locator(`.actor[data-id="${id}"] .face${state}`);
const caption = (page, text) => page.locator("#bubble .sheet").getByText(text, { exact: true }).waitFor();
const heading = (page, name) => page.getByRole("heading", { name }).waitFor();
const gaze = (page, id) => face(page, id).evaluate(({ style }) => Number(style.getPropertyValue("--look-x")));

/** Headless Chromium has no voices. These speak until `finishSpeech`, and `said` lists what they were given. */
function installVoices() {
  let current;
  window.said = [];
  window.finishSpeech = () => current.onend();
  window.SpeechSynthesisUtterance = function (text) {
    this.text = text;
  };
  const synthesis = {
    getVoices: () => ["en-US", "en-GB", "ja-JP"].map((lang) => ({ lang, name: lang, localService: true })),
    cancel: () => current && (current.isCancelled = true),
    speak(utterance) {
      if (!utterance.text) return;
      window.said.push((current = utterance));
      setTimeout(() => utterance.onstart?.());
    },
  };
  Object.defineProperty(window, "speechSynthesis", { value: synthesis });
}

const said = (page, index) =>
  until(`utterance ${index}`, () => page.evaluate((n) => JSON.parse(JSON.stringify(window.said[n] ?? null)), index));
const finishSpeech = (page) => page.evaluate(() => window.finishSpeech());

/** The gateway uses any synthesiser that is installed, so most tests ask for the browser's voices. */
async function openStageWithSound({ ownVoices = true, initScript = installVoices } = {}) {
  const preference = ownVoices ? `localStorage.setItem("stackchan.stage.ownVoices", "on");` : "";
  const page = await openStage({ initScript: `${preference}(${initScript})()` });
  await page.getByRole("button", { name: "Turn sound on" }).click();
  await page.getByRole("button", { name: "Turn sound off" }).waitFor();
  return page;
}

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
  const { page, ao, midori } = await stageAoSpeaking();
  await face(page, "ao", '[data-talking][data-emotion="happy"]').waitFor();
  assert.equal(await page.locator(".actor .face[data-talking]").count(), 1);
  assert.equal(await page.locator(".byline").innerText(), "Ao\n→ Kiiro");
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
  assert.deepEqual(announced, ["Guest: What is tea?", "Host: Waiting for a question.", "Ao: A hot drink."]);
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
  await page.routeWebSocket(/stage$/, (socket) =>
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
  await page.clock.fastForward(20_000);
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

test("the next line waits for the tab, which gives each speaker a voice and leaves shells their own", async () => {
  await start();
  const page = await openStageWithSound();
  const ao = await join("Ao", { answer: () => "From my own shell." });
  await join("Ghost", { shell: false, answer: () => "From no shell." });

  await say(ENDLESS, "ao");
  const question = await said(page, 0);
  assert.deepEqual([question.text, question.lang], [ENDLESS, "ja-JP"]);
  await ao.waitFor(({ type }) => type === "turn");
  // Ao's answer is ready, and the person's mouth goes on moving.
  for (const mouth of ["shut", "wide", "shut"]) {
    await page.waitForFunction((mouth) => document.querySelector(`[data-talking][data-mouth="${mouth}"]`), mouth);
  }
  assert.equal(await sounding(), "Guest");
  assert.equal(ao.frames.some(({ type }) => type === "play"), false);

  await finishSpeech(page);
  assert.equal((await ao.waitFor(({ type }) => type === "play")).text, "From my own shell.");
  await caption(page, "From my own shell.");

  await say("And you?", "ghost");
  const again = await said(page, 1);
  await finishSpeech(page);
  const ghost = await said(page, 2);
  assert.deepEqual([again.text, ghost.text], ["And you?", "From no shell."]);
  assert.equal(again.pitch, question.pitch);
  assert.notEqual(ghost.pitch, again.pitch);
  assert.notEqual(ghost.voice.name, again.voice.name);
});

test("the system voice is shown and voiced, and the stop button cuts it short", async () => {
  const topics = [{ title: "Tea", announce: ENDLESS.slice(0, 190) }];
  await start({ host: { type: "systemVoice" }, topics, limits: {} });
  const page = await openStageWithSound();
  for (const name of ["Ao", "Midori"]) await join(name, { answer: () => undefined });
  assert.match((await said(page, 0)).text, /^長+/);
  await page.locator("#system-voice[data-talking]").waitFor();
  assert.equal(await page.locator(".byline .who").innerText(), "Host");

  await venue.command({ command: "silence", on: true });
  await heading(page, "Quiet for a moment");
  assert.equal((await said(page, 0)).isCancelled, true);
});

test("the gateway's speech comes first, and the browser's if that fails or is not wanted", async () => {
  await start({}, VOICE);
  const watchPlayer = () => {
    const { play } = HTMLMediaElement.prototype;
    window.seconds = [];
    HTMLMediaElement.prototype.play = function () {
      this.addEventListener("ended", () => window.seconds.push(this.duration), { once: true });
      return play.call(this);
    };
  };
  const initScript = `() => { (${installVoices})(); (${watchPlayer})(); }`;
  const page = await openStageWithSound({ ownVoices: false, initScript });
  const soundsPlayed = () => page.evaluate(() => window.seconds.filter((seconds) => seconds > 0.2).length);

  await say(ENDLESS);
  await until("the gateway's sound", soundsPlayed);
  await until("the line to end with its sound", async () => !(await sounding()));

  await say("I am hoarse.");
  assert.equal((await said(page, 0)).text, "I am hoarse.");
  await finishSpeech(page);

  await page.getByRole("button", { name: "Use this browser’s voices" }).click();
  await page.getByRole("button", { pressed: true }).waitFor();
  await say("In your own voice.");
  assert.equal((await said(page, 1)).text, "In your own voice.");
  assert.equal(await soundsPlayed(), 1);
});

test("a closed tab never stalls the talk", async () => {
  await start();
  const page = await openStageWithSound();
  const ao = await join("Ao", { answer: () => "Carrying on." });
  await say(ENDLESS, "ao");
  await said(page, 0);
  await page.close();
  await ao.waitFor(({ type, text }) => type === "play" && text === "Carrying on.");
});

test("a second tab takes the sound over, and the first falls silent", async () => {
  await start();
  const first = await openStageWithSound();
  await say(ENDLESS);
  await said(first, 0);
  const second = await openStageWithSound();
  await first.getByRole("button", { name: "Turn sound on" }).waitFor();
  assert.equal((await said(first, 0)).isCancelled, true);
  await say("Over here.");
  assert.equal((await said(second, 0)).text, "Over here.");
});

const BROKEN_SPEECH = {
  "has no speech": () => Object.defineProperty(window, "speechSynthesis", { value: undefined }),
  "never begins to speak": () => (speechSynthesis.speak = () => {}),
  "never reports the end": () => (speechSynthesis.speak = (utterance) => setTimeout(() => utterance.onstart?.())),
};
for (const [fault, initScript] of Object.entries(BROKEN_SPEECH)) {
  test(`a browser that ${fault} ends each line before the gateway gives up on it`, async () => {
    await start();
    const page = await openStageWithSound({ initScript });
    const ao = await join("Ao", { answer: () => "Hello." });
    await say("Hi", "ao");
    await ao.waitFor(({ type, text }) => type === "play" && text === "Hello.");
    assert.equal((await venue.status()).stage.hasSound, true);
    await caption(page, "Hello.");
    assert.equal(await page.getByText("could not say that line").isVisible(), fault !== "never reports the end");
  });
}

test("it comes back by itself after a restart, with its sound", async () => {
  await start();
  const page = await openStageWithSound();
  await venue.halt();
  await heading(page, "Back in a moment");
  await venue.restart();
  await page.getByRole("button", { name: "Turn sound off" }).waitFor();
  await say("Still there?");
  await caption(page, "Still there?");
  assert.equal((await said(page, 0)).text, "Still there?");
});

test("it notices a link that has gone quiet, and opens another", async () => {
  await start();
  const page = await openStage();
  await page.clock.install();
  let sockets = 0;
  await page.routeWebSocket(/stage$/, (socket) => ++sockets > 1 && socket.connectToServer());
  await page.reload();
  await until("the socket that nobody answers", () => sockets);
  await page.clock.runFor(31_000);
  await page.locator("#sound").waitFor();
  assert.equal(sockets, 2);
});

test("a key that is wrong or has been renewed shows nothing, and is not tried again", async () => {
  await start();
  await join("Ao");
  const page = await openStage();
  assert.equal(new URL(page.url()).hash, "");
  await face(page, "ao").waitFor();
  await page.clock.install();
  let sockets = 0;
  page.on("websocket", () => sockets++);

  await venue.command({ command: "setStage", renewKey: true });
  await heading(page, "This link does not open the stage");
  assert.equal(await page.locator(".actor, #join svg").count(), 0);
  await page.clock.fastForward(60_000);

  await page.goto((await venue.query({ query: "links" })).stage.url);
  await face(page, "ao").waitFor();
  assert.equal(sockets, 1);

  for (const fragment of ["#key=wrong", ""]) {
    const stranger = await browser.open(`${venue.url}/stage${fragment}`, { viewport: PHONE });
    await heading(stranger, "This link does not open the stage");
  }
});

test("the QR code draws the visitors' link, and goes when they are shut out", async () => {
  await start();
  const page = await openStage();
  const { robot } = await venue.query({ query: "links" });
  assert.equal(await page.getByRole("link", { name: /Scan to join in/ }).getAttribute("href"), robot.url);
  const drawn = await page.locator("#join path").evaluate((path, side) => {
    const range = [...Array(side).keys()];
    return range.map((y) => range.map((x) => Number(path.isPointInFill(new DOMPoint(x + 0.5, y + 0.5)))).join(""));
  }, robot.qr.length);
  assert.deepEqual(drawn, robot.qr);

  await venue.command({ command: "setStage", visitors: false });
  await page.locator("#join").waitFor({ state: "hidden" });
});

test("the keyboard reaches every button, and the language follows the talk until one is chosen", async () => {
  await start({ language: "ja" });
  const page = await openStage({ initScript: installVoices });
  await heading(page, "まだ誰もいません");
  assert.equal(await page.locator("html").getAttribute("lang"), "ja");

  await page.keyboard.press("Tab");
  await page.keyboard.press("Enter");
  await page.getByRole("button", { name: "音を消す" }).waitFor();
  for (const id of ["voices", "language", "screen"]) {
    await page.keyboard.press("Tab");
    assert.equal(await page.evaluate(() => document.activeElement.id), id);
  }
  await page.keyboard.press("f");
  await until("full screen", () => page.evaluate(() => document.fullscreenElement !== null));
  await page.keyboard.press("s");
  await until("the sound to go", async () => !(await venue.status()).stage.hasSound);

  await page.keyboard.press("l");
  await heading(page, "Nobody is here yet");
  await page.reload();
  await heading(page, "Nobody is here yet");
  assert.equal(await page.locator("html").getAttribute("lang"), "en");
});
