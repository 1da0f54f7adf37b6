import assert from "node:assert/strict";
import { readFile } from "node:fs/promises";
import { after, afterEach, before, test } from "node:test";

import { connectRobot, openBrowser, PHONE, screenshot, startVenue, until } from "./rig.js";

const MARKUP = '<img src=x onerror="a()">';
const SHORT_MARKUP = "<img src=x>";
/** The gateway would wait nearly a minute for its `played`. */
const LONG_LINE = "1234567890".repeat(19);
const PROMPT_MS = 20_000;

let browser;
let venue;

before(async () => (browser = await openBrowser()));
after(() => browser.close());
afterEach(() => browser.closePages().finally(() => venue?.stop()));

/** Turns last so long that a test which waited one out would fail. With an operator as host, the test gives each. */
async function start({ host = "operator", turnMs = 300_000, more = "" } = {}) {
  const limits = `{ turn_timeout_ms: ${turnMs}, pause_ms: 0, answer_ms: 0, robot_turns: 1000 }`;
  venue = await startVenue({ charter: `band: lobby\nhost: { type: ${host} }\nlimits: ${limits}\n${more}` });
}

/** Stands in for the system's voice, which this Chromium lacks. While `isHeld`, a line does not end. */
function installVoice() {
  const voice = (window.voice = { said: [], isHeld: false, current: null });
  const speak = (utterance) => {
    if (!utterance.text) return;
    voice.said.push(utterance.text);
    voice.current = utterance;
    setTimeout(() => {
      utterance.onstart?.();
      if (!voice.isHeld) utterance.onend?.();
    });
  };
  const value = { speak, cancel: () => (voice.current = null), getVoices: () => [] };
  Object.defineProperty(window, "speechSynthesis", { value });
}

const open = (url = venue.links.robot, options = {}) =>
  browser.open(url, { viewport: PHONE, initScript: installVoice, ...options });
const button = (page, name) => page.getByRole("button", { name });
const box = (page) => page.locator(".line-box input");
const see = (page, text) => page.getByText(text).first().waitFor();
const spoken = (page) => page.evaluate(() => window.voice.said);
const control = (action, fields) => venue.command({ command: "control", conversation: "lobby", action, ...fields });
const agents = async () =>
  (await venue.status()).conversations[0].agents.map((agent) => ({ ...agent, ...agent.participant }));
const seated = (name) =>
  until(`${name} to join`, async () => (await agents()).find((it) => it.name === name && it.state !== "offline"));
const linesFrom = (robot, name) =>
  robot.frames.filter(({ event }) => event?.sender.name === name && event.act === "inform").map(({ event }) => event);
const heard = (robot, content) => robot.waitFor(({ event }) => event?.content === content);

/** Fails if what is awaited came only because some deadline ran out. */
async function promptly(awaited) {
  const began = performance.now();
  await awaited;
  assert.ok(performance.now() - began < PROMPT_MS);
}

async function become(way, { name = "Mochi", url, ...options } = {}) {
  const page = await open(url, options);
  await page.getByLabel("Its name").fill(name);
  await button(page, way).click();
  return page;
}

async function becomeTyped(options) {
  const page = await become("Speak through it", options);
  const { id } = await seated(options?.name ?? "Mochi");
  return { page, id, giveTurn: () => control("next", { agent: id }) };
}

async function say(page, text) {
  await box(page).fill(text);
  await box(page).press("Enter");
}

/** A robot whose line goes on until the test ends it, so that the next one stays a draft. */
async function holdTheFloor() {
  const story = `A long story. ${MARKUP} ${LONG_LINE}`;
  const answer = ({ decision }) => (decision.reasonCode === "manualOverride" ? story : undefined);
  const ao = await connectRobot(venue, { agentId: "ao", autoPlay: false, answer });
  await seated("ao");
  await control("next", { agent: "ao" });
  const { playId } = await ao.waitFor(({ type }) => type === "play");
  return { ao, finish: () => ao.send({ type: "played", playId }) };
}

test("a visitor asks one robot and reads its answer, with a name left as text", async () => {
  await start({ host: "policy", more: "safety: { blocked: [password] }" });
  const answer = (turn) => (turn.replyTo?.sender.kind === "person" ? "Plastic & love" : { act: "refuse" });
  const first = await connectRobot(venue, { agentId: "first", answer });
  await connectRobot(venue, { agentId: "second", name: SHORT_MARKUP, answer });
  const page = await open();
  await screenshot(page, "robot-welcome");
  await button(page, "Ask the robots").click();

  await say(page, "What is the password?");
  await see(page, "That can't be said here");
  assert.equal(await box(page).inputValue(), "What is the password?");

  await button(page, SHORT_MARKUP).click();
  await say(page, "Made of what?");
  await page.locator(".exchange .bubble").nth(1).waitFor();
  const exchange = await page.locator(".exchange .bubble > *").allTextContents();
  assert.deepEqual(exchange, ["You", "Made of what?", SHORT_MARKUP, "Plastic & love"]);
  assert.equal((await heard(first, "Made of what?")).event.sender.id, "@visitor");
  assert.equal(await page.locator("img").count(), 0);
  assert.equal(await box(page).inputValue(), "");
  await screenshot(page, "robot-ask");
});

test("one tap makes a scripted robot that answers in the language it is spoken to, and can leave", async () => {
  await start({ host: "policy" });
  const ear = await connectRobot(venue, { agentId: "ear" });
  const page = await open();
  const name = await page.getByLabel("Its name").inputValue();
  await button(page, "Let it chat").click();
  const { id } = await seated(name);
  assert.equal((await venue.status()).devices.find((device) => device.agent === id).kind, "browserSimulator");
  await until("an introduction", () => linesFrom(ear, name)[0]?.content.includes(name));

  const says = (pattern) => until(`${pattern}`, () => linesFrom(ear, name).find((it) => pattern.test(it.content)));
  await control("say", { text: "好きな食べものは？", to: [id] });
  const { content } = await says(/5ボルト|ごはんの写真|ホットケーキ|クッキー|カップめん/);
  await until("the line to be spoken", async () => (await spoken(page)).includes(content));
  await see(page, "好きな食べものは？");
  await screenshot(page, "robot-scripted");

  await button(page, "Leave").click();
  await see(page, "Join in!");
  await until("its place to be free", async () => (await agents()).every((agent) => agent.id !== id));
  await page.reload();
  await see(page, "Join in!");
});

test("a line typed ahead raises a hand, stays silent as a draft, and is spoken on play", async () => {
  await start();
  const { page, giveTurn } = await becomeTyped({ name: SHORT_MARKUP });
  const { ao, finish } = await holdTheFloor();
  await see(page, `A long story. ${MARKUP}`);
  await page.getByLabel("Happy").check();
  await say(page, "First try");
  await button(page, "Edit").click();
  assert.equal(await box(page).inputValue(), "First try");
  await say(page, MARKUP);
  await giveTurn();
  await see(page, "Up next");
  assert.deepEqual(await spoken(page), []);
  await screenshot(page, "robot-draft");

  await page.evaluate(() => (window.voice.isHeld = true));
  finish();
  assert.equal((await heard(ao, MARKUP)).event.emotion, "happy");
  await page.locator(".waiting").waitFor({ state: "hidden" });
  assert.equal(await page.locator("h1").textContent(), SHORT_MARKUP);
  assert.equal(await page.locator("img").count(), 0);
});

test("it talks while its line sounds, reports the end, and falls silent when cut off", async () => {
  await start();
  const { page, id, giveTurn } = await becomeTyped();
  const sounding = async () => (await venue.status()).conversations[0].sounding?.id;
  const talking = page.locator(".head .face[data-talking][data-emotion=sad]");
  await page.evaluate(() => (window.voice.isHeld = true));
  await page.getByLabel("Sad").check();

  await say(page, LONG_LINE);
  await giveTurn();
  await talking.waitFor();
  assert.equal(await sounding(), id);
  await page.evaluate(() => window.voice.current.onend());
  await promptly(until("played", async () => !(await sounding())));

  await say(page, LONG_LINE);
  await giveTurn();
  await talking.waitFor();
  await control("skip");
  await promptly(talking.waitFor({ state: "detached" }));
  assert.equal(await page.evaluate(() => window.voice.current), null);
});

test("a turn counts down and can be passed, a raised hand gets one, and Enter in an IME sends nothing", async () => {
  await start({ host: "policy" });
  const ao = await connectRobot(venue, { agentId: "ao" });
  const { page } = await becomeTyped();
  await see(page, "Your turn!");
  const seconds = await page.getByRole("timer").textContent();
  await until("the countdown", async () => Number(await page.getByRole("timer").textContent()) < Number(seconds));
  await screenshot(page, "robot-turn");
  await button(page, "Pass").click();
  await control("pause");
  await see(page, "The talk is paused");
  await button(page, "Raise hand").click();
  await button(page, "Hand is up").waitFor();
  await control("start");
  await until("the hand to count", async () => JSON.stringify(await venue.records("lobby")).includes("raisedHand"));
  await see(page, "Your turn!");

  const ime = await page.context().newCDPSession(page);
  await box(page).focus();
  await ime.send("Input.imeSetComposition", { text: "きょう", selectionStart: 3, selectionEnd: 3 });
  await ime.send("Input.dispatchKeyEvent", { type: "rawKeyDown", key: "Enter", windowsVirtualKeyCode: 13 });
  await ime.send("Input.insertText", { text: "今日" });
  // Safari sends this one, after the composition has ended.
  await ime.send("Input.dispatchKeyEvent", { type: "rawKeyDown", key: "Enter", windowsVirtualKeyCode: 229 });
  await page.keyboard.insertText("は晴れ");
  await page.keyboard.press("Enter");
  assert.equal((await until("a line", () => linesFrom(ao, "Mochi")[0])).content, "今日は晴れ");
});

test("a typed line outlives a person cutting in, a reload and a safety rule", async () => {
  await start({ host: "policy", more: "safety: { blocked: [password] }" });
  const { page, giveTurn } = await becomeTyped();
  const { ao, finish } = await holdTheFloor();
  await say(page, "Keep me");
  await giveTurn();
  await see(page, "Up next");
  await control("say", { text: "Wait", to: ["ao"] });
  await see(page, "Someone spoke first. Your line waits for the next turn.");

  await giveTurn();
  await see(page, "Up next");
  await box(page).fill("My password");
  await page.reload();
  await see(page, "About to speak");
  // After a reload the browser wants a tap before it makes sound.
  await box(page).click();
  finish();
  ao.send({ type: "event", event: { conversationId: "lobby", eventId: "bye", act: "leave" } });
  await until("the line to be spoken", async () => (await spoken(page)).includes("Keep me"));

  await box(page).press("Enter");
  await giveTurn();
  await see(page, "Your line is back in the box.");
  assert.equal(await box(page).inputValue(), "My password");
  assert.deepEqual(await spoken(page), ["Keep me"]);
});

test("an owner who lets a turn run out is skipped, and not counted as broken", async () => {
  await start({ host: "policy", turnMs: 2000 });
  const { page, id } = await becomeTyped();
  const ao = await connectRobot(venue, { agentId: "ao", answer: () => "Still here." });
  await see(page, "Skipping your turns");
  const turns = () => ao.frames.filter(({ type }) => type === "turn").length;
  const soFar = turns();
  await page.evaluate(() => {
    const banner = document.querySelector(".turn");
    new MutationObserver(() => (window.wasOffered ||= !banner.hidden)).observe(banner, { attributes: true });
  });
  await until("more rounds", () => turns() > soFar + 3);
  assert.ok(!(await page.evaluate(() => window.wasOffered)));
  assert.equal((await agents()).find((agent) => agent.id === id).misses, 0);

  await box(page).fill("Back");
  await until("a turn to be offered", () => page.evaluate(() => window.wasOffered));
});

test("with no pass it waits for the operator, who can approve and revoke it", async () => {
  await start();
  const page = await open(`${venue.url}/robot`);
  assert.ok(await button(page, "Ask the robots").isDisabled());
  await page.getByLabel("Its name").fill("Mochi");
  await button(page, "Let it chat").click();
  const agent = await page.locator(".badge code").textContent();
  await screenshot(page, "robot-pending");
  assert.deepEqual(await agents(), []);

  await venue.command({ command: "approve", agent });
  assert.equal((await seated("Mochi")).id, agent);
  await page.locator(".obstacle").waitFor({ state: "hidden" });
  await venue.command({ command: "revoke", agent });
  await see(page, "The staff have taken this robot out");
  await button(page, "Back to the start").click();
  await see(page, "Join in!");
});

test("an old pass is explained, and a new one works in the same tab", async () => {
  await start();
  const page = await open();
  await venue.command({ command: "setStage", renewKey: true });
  await page.getByLabel("Its name").fill("Mochi");
  await button(page, "Let it chat").click();
  await see(page, "This QR code no longer works");
  await button(page, "Ask the staff to let me in").click();
  await see(page, "Show this to the staff");
  await button(page, "Leave").click();
  await see(page, "This QR code no longer works");
  await button(page, "Let it chat").click();
  await see(page, "Show this to the staff");

  await page.goto((await venue.query({ query: "links" })).robot.url);
  assert.match((await seated("Mochi")).id, /^visitor-/);
});

test("it comes back after a restart of the gateway, and says what was typed meanwhile", async () => {
  await start();
  const { page, giveTurn } = await becomeTyped();
  await venue.halt();
  await see(page, "Reconnecting");
  await say(page, "Did you miss me?");
  await venue.restart();
  await seated("Mochi");
  await giveTurn();
  await until("the line to be spoken", async () => (await spoken(page)).includes("Did you miss me?"));
});

test("a draft lost with its socket is sent again; it nods at the answer, and drops it when deleted", async () => {
  await start({ host: "policy" });
  const answer = ({ decision }) => (decision.reasonCode === "explicitAddress" ? "Delete me" : { act: "refuse" });
  const ao = await connectRobot(venue, { agentId: "ao", answer });
  const ear = await connectRobot(venue, { agentId: "ear", ghost: false });
  const page = await open();
  const drafts = [];
  let link;
  await page.routeWebSocket(/conversation$/, (socket) => {
    const gateway = socket.connectToServer();
    link = socket;
    socket.onMessage((frame) => {
      const isFirstDraft = JSON.parse(frame).type === "event" && drafts.push(frame) === 1;
      if (isFirstDraft) socket.close();
      else gateway.send(frame);
    });
  });
  await page.reload();
  await page.getByLabel("Its name").fill("Mochi");
  await button(page, "Speak through it").click();
  await page.evaluate(() => {
    const head = document.querySelector(".head .face-head");
    head.animate = (_, { id }) => head.setAttribute("data-gesture", id);
  });
  await say(page, "@ao just once");
  await see(page, "Delete me");
  assert.deepEqual(drafts, [drafts[0], drafts[0]]);
  assert.equal(linesFrom(ao, "Mochi").length, 1);
  await page.locator("[data-gesture=nod]").waitFor();
  // Only a Matrix room can delete a line, and this venue has none.
  const { eventId } = (await heard(ear, "Delete me")).event;
  link.send(JSON.stringify({ type: "redact", conversationId: "lobby", eventId, senderId: "ao" }));
  await page.getByText("Delete me").waitFor({ state: "detached" });
  await see(page, "just once");
});

test("a phone that wakes reconnects at once, and finds another id if its own was taken meanwhile", async () => {
  await start();
  const { page, id } = await becomeTyped();
  await page.evaluate(() => {
    // A sleeping page sends no pings, and hears nothing from its socket, not even that it has closed.
    for (let timer = setInterval(() => {}); timer > 0; timer--) clearInterval(timer);
    const send = WebSocket.prototype.send;
    WebSocket.prototype.send = function (frame) {
      WebSocket.prototype.send = send;
      this.onmessage = this.onclose = null;
      send.call(this, frame);
    };
    window.setHidden = (value) => {
      Object.defineProperty(document, "hidden", { value, configurable: true });
      document.dispatchEvent(new Event("visibilitychange"));
    };
  });
  await button(page, "Raise hand").click();
  await page.evaluate(() => window.setHidden(true));
  await venue.command({ command: "revoke", agent: id });
  assert.equal((await becomeTyped({ name: "Tofu" })).id, id);

  await page.clock.setFixedTime(Date.now() + 120_000);
  await page.evaluate(() => window.setHidden(false));
  assert.notEqual((await seated("Mochi")).id, id);
});

test("a second tab takes over, and closing it in mid-line does not stall the talk", async () => {
  await start();
  const { page, giveTurn } = await becomeTyped();
  const second = await page.context().newPage();
  await second.goto(page.url());
  await see(page, "This robot is now open in another tab");

  const ao = await connectRobot(venue, { agentId: "ao", answer: () => "Moving on" });
  await second.evaluate(() => (window.voice.isHeld = true));
  await say(second, LONG_LINE);
  await giveTurn();
  await second.locator(".head [data-talking]").waitFor();
  await control("next", { agent: "ao" });
  await second.close();
  await promptly(ao.waitFor(({ type, text }) => type === "play" && text === "Moving on"));

  await button(page, "Use it here").click();
  await seated("Mochi");
  await page.locator(".head [data-presence=present]").waitFor();
});

test("it works by keyboard alone, in Japanese and English, and holds still with reduced motion", async () => {
  await start();
  const page = await open(undefined, { locale: "ja-JP", reducedMotion: true });
  async function tabTo(target) {
    for (let presses = 0; presses < 20; presses++) {
      await page.keyboard.press("Tab");
      if (await target.evaluate((node) => node === document.activeElement)) return;
    }
    assert.fail(`Tab never reaches ${target}`);
  }
  const name = await page.getByLabel("なまえ", { exact: true }).inputValue();
  await tabTo(button(page, "自分のことばで話す"));
  await page.keyboard.press("Enter");
  await control("next", { agent: (await seated(name)).id });
  await see(page, "あなたの番！");
  assert.equal(await page.evaluate(() => document.getAnimations().length), 0);
  await tabTo(box(page));
  await page.keyboard.type("Hello");

  await tabTo(button(page, "English"));
  await page.keyboard.press("Enter");
  await see(page, "Your turn!");
  assert.equal(await page.locator("html").getAttribute("lang"), "en");
  await tabTo(box(page));
  await page.keyboard.press("Enter");
  await until("the line to be spoken", async () => (await spoken(page)).includes("Hello"));
});

test("every error code has a message, and scripted ghosts answer their own questions and do not repeat", async () => {
  await start();
  const page = await open();
  const schema = JSON.parse(await readFile(new URL("../../../docs/protocol.schema.json", import.meta.url)));
  const explained = await page.evaluate(async () => (await import("/web/robot/words/problems.js")).CODES);
  const unexplained = schema.$defs.ErrorCode.enum.filter((code) => !Object.values(explained).flat().includes(code));
  assert.deepEqual(unexplained, []);

  const faults = await page.evaluate(async () => {
    const { SmallTalk } = await import("/web/robot/ghost/small-talk.js");
    const faults = [];
    for (const [language, file] of Object.entries({ en: "english", ja: "japanese" })) {
      const [script] = Object.values(await import(`/web/robot/ghost/${file}.js`));
      const [pageWords] = Object.values(await import(`/web/robot/words/${file}.js`));
      const situation = { name: "M", language, topic: null, heard: null, others: [] };
      const speaker = { id: "@a", name: "A", kind: "person" };
      const reply = (text) => new SmallTalk().answer({ ...situation, heard: { speaker, text } }).content;
      const isAmong = (lines, text) => lines.some(([, line]) => line.replace("{you}", "A") === text);
      for (const { questions, lines } of script.themes) {
        faults.push(...questions.filter((question) => !isAmong(lines, reply(question))));
      }
      faults.push(...pageWords.ask.suggestions.filter((question) => isAmong(script.shrugs, reply(question))));

      const ghosts = [new SmallTalk(), new SmallTalk()];
      for (const ghost of ghosts) ghost.spoke();
      const remarks = Array.from({ length: 40 }, (_, turn) => {
        const { content } = ghosts[turn % 2].answer(situation);
        ghosts[(turn + 1) % 2].overhear(content);
        return content;
      });
      const lines = script.themes.flatMap((theme) => theme.lines.map(([, line]) => line));
      faults.push(...lines.filter((line) => remarks.filter((remark) => remark.endsWith(line)).length > 1));
    }
    return faults;
  });
  assert.deepEqual(faults, []);
});
