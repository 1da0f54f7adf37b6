// A day at a booth, by a seed: the operator, two visitors, reloads and outages, in any order. Every few steps all
// three pages must agree with the gateway. SEED and STEPS choose another day.

import assert from "node:assert/strict";
import { test } from "node:test";
import { isDeepStrictEqual } from "node:util";

import { PHONE, connectRobot, flakyWifi, loseNextAnswer, openBrowser, startVenue, until } from "./rig.js";

const SEED = Number(process.env.SEED ?? 1);
const STEPS = Number(process.env.STEPS ?? 40);
const COMPARED_EVERY = 4;
const NAMES = ["Ao", "Midori"];
const CHARTER = "band: booth\nlanguage: en\nlimits: { robot_turns: 0, pause_ms: 0, turn_timeout_ms: 300000 }";

/** A linear congruential generator, since JavaScript's own takes no seed. */
function seeded(seed) {
  let state = seed;
  return (choices) => {
    state = (state * 48_271) % 2_147_483_647;
    return choices[state % choices.length];
  };
}

async function openBooth(venue, browser) {
  const open = async (url, viewport) => {
    const page = await browser.open(url, { viewport });
    return { page, wifi: await flakyWifi(page) };
  };
  const phones = [await open(venue.links.robot, PHONE), await open(venue.links.robot, PHONE)];
  for (const { page } of phones) await page.locator("[data-way=question]").click();
  const stage = await open(venue.links.stage, { width: 960, height: 540 });
  const desk = await open(venue.links.console, { width: 1366, height: 768 });
  return { venue, phones, stage, desk, screens: [stage, desk, ...phones], robots: new Map(), sent: [] };
}

async function switchOn({ venue, robots }, name) {
  const answer = ({ replyTo }) => `${name} on ${replyTo?.content.replace("?", "")}.`;
  robots.set(name, await connectRobot(venue, { agentId: name.toLowerCase(), name, answer }));
}

function happenings(booth, pick) {
  const { venue, phones, screens, robots, sent } = booth;
  // Some are refused, as after the end, which is a part of the day.
  const order = (body) => venue.command(body).catch((error) => assert.equal(error.code, "refused"));
  const steer = (action, more) => order({ command: "control", action, ...more });
  const agent = () => pick(NAMES).toLowerCase();
  async function ask({ losesTheAnswer }) {
    const phone = pick(phones);
    const text = `Question ${sent.push(phone)}?`;
    if (losesTheAnswer) await loseNextAnswer(phone.page);
    const box = phone.page.locator(".line-box input");
    const canSend = () => phone.page.locator('.line-box [aria-disabled="false"]').count();
    await box.fill(text);
    await until("the last question to be sent", canSend);
    await box.press("Enter");
    await until("a word on the question", async () => (await box.inputValue()) === "" || canSend());
    if (losesTheAnswer) await box.press("Enter");
    phone.typed = text;
  }
  return {
    ask: () => ask({}),
    askToo: () => ask({}),
    askTwice: () => ask({ losesTheAnswer: true }),
    pause: () => steer("pause"),
    end: () => steer("end"),
    mute: () => steer("mute", { agent: agent() }),
    topic: () => steer("topic", { topic: `Topic ${pick([1, 2, 3])}` }),
    say: () => steer("say", { text: "Hello, everyone" }),
    stop: () => order({ command: "silence", on: true }),
    shutOut: () => order({ command: "setStage", visitors: false }),
    async carryOn() {
      await order({ command: "silence", on: false });
      await order({ command: "setStage", visitors: true });
      await steer("reopen");
      for (const name of NAMES) await steer("unmute", { agent: name.toLowerCase() });
    },
    deleteLines: () => venue.command({ command: "delete", speaker: agent() }).catch(({ code }) => assert.equal(code, "notFound")),
    reload: () => pick(screens).page.reload(),
    loseWifi: () => pick(screens).wifi.down(),
    async switchRobot() {
      const name = pick(NAMES);
      if (!robots.has(name)) return switchOn(booth, name);
      await robots.get(name).close();
      robots.delete(name);
    },
    async crash() {
      await venue.restart();
      for (const name of robots.keys()) await switchOn(booth, name);
    },
  };
}

/** What each page should show, from the gateway's status and record alone. */
async function truth({ venue, phones, sent }) {
  const status = await venue.status();
  const [talk] = status.conversations;
  const events = (await venue.records("booth")).flatMap(({ event }) => event ?? []);
  const questions = events.filter(({ sender }) => sender.id === "@visitor");
  const texts = questions.map(({ content }) => content);
  assert.equal(new Set(texts).size, texts.length, `a question is in the record twice: ${texts}`);

  const online = talk.agents.filter(({ state }) => state !== "offline");
  const able = online.filter(({ state }) => state !== "muted");
  const isHeld = ["paused", "ended"].includes(talk.phase);
  const absence = online.length === 0 ? "offline" : able.length === 0 && "muted";
  const notices = [
    [!status.stage.visitors, "The staff have closed"],
    [talk.phase === "ended", "The talk has ended"],
    [status.silenced || talk.phase === "paused", "The staff have paused"],
  ];
  function phone(own) {
    const question = questions.findLast(({ content }) => sent[content.match(/\d+/)[0] - 1] === own);
    const answer = events.find(({ answers, notice }) => !notice && answers?.includes(question?.eventId));
    const exchange = answer?.redacted ? [] : [question?.content, answer?.content].filter(Boolean);
    return {
      notice: notices.find(([holds]) => holds)?.[1] ?? null,
      robots: status.stage.visitors ? online.map(({ participant }) => participant.name) : [],
      // While it is shut out, a phone cannot learn what has become of its question.
      ...(status.stage.visitors && { exchange, box: texts.includes(own.typed) ? "" : (own.typed ?? "") }),
    };
  }
  const presence = ({ state }) => (["offline", "muted"].includes(state) ? state : "present");
  return {
    stage: {
      state: status.silenced ? "silenced" : isHeld ? talk.phase : absence || talk.phase,
      topic: talk.topic,
      faces: talk.agents.map((agent) => `${agent.participant.id} ${presence(agent)}`),
      talking: talk.sounding ? [talk.sounding.id] : [],
      join: status.stage.visitors && talk.phase !== "ended" ? (await venue.query({ query: "links" })).robot.url : null,
    },
    desk: {
      phase: status.silenced ? "silenced" : talk.phase,
      topic: talk.topic,
      members: talk.agents.map(({ participant, state, isMuted }) => `${participant.name} ${state} ${isMuted}`),
      visitors: status.stage.visitors,
      words: events.filter(({ act, redacted }) => act !== "failure" && !redacted).map(({ content }) => content),
      isStale: false,
    },
    phones: phones.map(phone),
  };
}

function readStage() {
  const faces = [...document.querySelectorAll('[data-place="here"] .actor')];
  return {
    state: document.body.dataset.state,
    topic: document.querySelector("#topic bdi")?.textContent ?? null,
    faces: faces.map((it) => `${it.dataset.id} ${it.querySelector(".face").dataset.presence}`),
    talking: [...document.querySelectorAll(".actor:has([data-talking])")].map((it) => it.dataset.id),
    join: document.querySelector("#join a")?.href ?? null,
  };
}

function readDesk() {
  const all = (selector) => [...document.querySelectorAll(selector)];
  const pill = document.querySelector('[aria-label="Now"] .pill')?.textContent.toLowerCase();
  const topic = document.querySelector(".topic p:last-child")?.textContent;
  const member = (row) => `${row.querySelector("strong").textContent.trim()} ${row.dataset.state} ${row.matches(":has([data-lit])")}`;
  const words = all(".entry.message .said, .entry.notice .byline > p").map((it) => it.textContent).reverse();
  return {
    phase: ["silenced", "talking", "waiting", "resting", "paused", "ended"].find((word) => pill?.includes(word)),
    topic: topic?.startsWith("Topic") ? topic : null,
    members: all("#talk .member").map(member),
    visitors: document.querySelector('[aria-label="Visitors"] [role=switch]')?.ariaChecked === "true",
    words: words.filter((text) => !text.includes("deleted")),
    isStale: all(".stale").length > 0,
  };
}

function readPhone() {
  const texts = (selector) => [...document.querySelectorAll(selector)].map((it) => it.textContent);
  const notice = texts(".ask .notice")[0]?.match(/^The staff have \w+|^The talk has ended|^Reconnecting/)?.[0] ?? null;
  const own = { exchange: texts(".exchange .said"), box: document.querySelector(".line-box input")?.value };
  return { notice, robots: texts(".lineup bdi"), ...(notice !== "The staff have closed" && own) };
}

async function picture({ stage, desk, phones }) {
  return {
    stage: await stage.page.evaluate(readStage),
    desk: await desk.page.evaluate(readDesk),
    phones: await Promise.all(phones.map(({ page }) => page.evaluate(readPhone))),
  };
}

async function compare(booth, story) {
  for (const { wifi } of booth.screens) await wifi.up();
  let shown, expected;
  async function agree() {
    expected = await truth(booth);
    shown = await picture(booth);
    return isDeepStrictEqual(shown, expected) && isDeepStrictEqual(await truth(booth), expected);
  }
  await until("the pages to agree", agree).catch((error) => {
    console.log(`seed ${SEED}: ${story.join(", ")}`);
    assert.deepEqual(shown, expected);
    throw error;
  });
  return expected;
}

test("after operators' actions, visitors, reloads and outages, all three pages agree with the gateway", async (t) => {
  const venue = await startVenue({ charter: CHARTER });
  t.after(venue.stop);
  const browser = await openBrowser();
  t.after(browser.close);
  const booth = await openBooth(venue, browser);
  for (const name of NAMES) await switchOn(booth, name);
  const pick = seeded(SEED);
  const all = happenings(booth, pick);
  const story = [];
  let left = [];
  let answersSeen = 0;
  await compare(booth, story);
  while (story.length < STEPS) {
    // Each happens once before any comes again, and the booth is open often enough for answers.
    if (left.length === 0) left = [...Object.keys(all), "carryOn", "carryOn", "carryOn"];
    const [name] = left.splice(pick([...left.keys()]), 1);
    story.push(name);
    await all[name]();
    if (story.length % COMPARED_EVERY > 0) continue;
    const { phones } = await compare(booth, story);
    answersSeen += phones.filter(({ exchange }) => exchange?.length === 2).length;
  }
  assert.ok(answersSeen > 0, `with the seed ${SEED} no phone was ever compared with an answer on it`);
});
