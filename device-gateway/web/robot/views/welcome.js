// The first screen: three ways to join in.


import { element, setText } from "../../shared/dom.js";
import { COLOURS, Face } from "../../shared/face.js";
import { LOOK_AGAIN_MS, lookAtDoor } from "../door.js";
import { explain } from "../problems.js";
import { load, save } from "../saved.js";
import { t } from "../words.js";
import { icon } from "./icons.js";
import { languageButton } from "./screen.js";

/** @import { Profile } from "../saved.js" */

const LONGEST_NAME = 20;
const LINE_MS = 2200;

/**
 * @param {{pass: string | null, problem?: string, onAsk: () => void, onBecome: (profile: Profile) => void}} options
 * @returns {import("./screen.js").View}
 */
export function welcomeView({ pass, problem, onAsk, onBecome }) {
  /** @type {import("../door.js").Door} */
  let door = { obstacle: null };
  const trio = chattingTrio();
  const name = namePicker(problem);
  const notice = element("p", { class: "notice", role: "status" });
  const lacksAPass = () => pass === null || door.obstacle === "wrongJoinCode";
  const become = (/** @type {Profile["kind"]} */ kind) => () => {
    const chosen = name.read();
    if (chosen) onBecome({ kind, name: chosen, mayWait: lacksAPass() });
  };
  const ask = choice("question", t("robot-welcome-ask"), t("robot-welcome-ask-hint"), onAsk);
  const asRobot = element(
    "section",
    {},
    element("h2", {}, t("robot-welcome-become")),
    name.node,
    name.notice,
    choice("sparkle", t("robot-welcome-scripted"), t("robot-welcome-scripted-hint"), become("browserSimulator")).button,
    choice("keyboard", t("robot-welcome-typed"), t("robot-welcome-typed-hint"), become("phoneCompanion")).button,
  );

  function update() {
    setText(notice, pass === null ? t("robot-welcome-no-pass") : door.obstacle && explain(door.obstacle));
    ask.button.disabled = lacksAPass();
    setText(ask.hint, lacksAPass() ? t("robot-welcome-needs-pass") : t("robot-welcome-ask-hint"));
    asRobot.hidden = Boolean(door.hasSeats);
  }
  async function look() {
    if (pass !== null && !document.hidden) door = await lookAtDoor(pass);
    update();
  }
  const timer = setInterval(look, LOOK_AGAIN_MS);
  look();

  const heading = element("h1", { tabindex: -1 }, t("robot-welcome-heading"));
  const node = element(
    "main",
    { class: "welcome" },
    languageButton(),
    element("header", {}, trio.node, heading, element("p", {}, t("robot-welcome-lead"))),
    element("div", { class: "ways" }, notice, ask.button, asRobot),
  );
  return {
    node,
    dispose() {
      clearInterval(timer);
      trio.dispose();
    },
  };
}

/**
 * @param {Parameters<typeof icon>[0]} picture
 * @param {string} title
 * @param {string} explanation
 * @param {() => void} onclick
 */
function choice(picture, title, explanation, onclick) {
  const hint = element("small", {}, explanation);
  const label = element("span", {}, element("strong", {}, title), hint);
  const attributes = { class: "choice", "data-way": picture, onclick };
  return { button: element("button", attributes, icon(picture), label, icon("next")), hint };
}

/** @param {string} [problem] Why the last name would not do. */
function namePicker(problem) {
  const notice = element("p", { class: "notice", role: "alert" }, problem && explain(problem));
  const names = t("robot-names").split("\n");
  /** @type {HTMLInputElement} */
  const input = element("input", {
    type: "text",
    
    autocomplete: "off",
    spellcheck: "false",
    oninput() {
      save("name", input.value);
      checkLength();
    },
  });
  const typed = () => input.value.replace(/[\s\p{Cc}]+/gu, " ").trim();
  const checkLength = () => {
    const fits = [...typed()].length <= LONGEST_NAME;
    setText(notice, !fits && t("robot-welcome-long-name", { most: LONGEST_NAME }));
    return fits;
  };
  const suggest = () => {
    const others = names.filter((name) => name !== input.value);
    return others[Math.floor(Math.random() * others.length)];
  };
  const onclick = () => {
    input.value = suggest();
    save("name", null);
    checkLength();
  };
  input.value = load("name") || suggest();
  const label = element("label", {}, element("span", {}, t("robot-welcome-name")), input);
  const attributes = { class: "round", "aria-label": t("robot-welcome-another-name"), onclick };
  const another = element("button", attributes, icon("shuffle"));
  return {
    node: element("div", { class: "name-picker" }, label, another),
    notice,
    /** `null` if it is too long. */
    read: () => (checkLength() ? typed() || suggest() : null),
  };
}

/** Shows what the page is about before a word is read: three robots take turns. */
function chattingTrio() {
  const faces = [0, 2, 1].map((colour) => new Face({ colour: COLOURS[colour] }));
  let lines = 1;
  function takeTurn() {
    const speaker = lines++ % faces.length;
    faces.forEach((face, place) => {
      face.setTalking(place === speaker);
      face.setEmotion(place === speaker ? "happy" : "neutral");
      face.look(Math.sign(speaker - place));
    });
  }
  takeTurn();
  const timer = matchMedia("(prefers-reduced-motion: reduce)").matches ? 0 : setInterval(takeTurn, LINE_MS);
  return {
    node: element("div", { class: "trio" }, ...faces.map(({ node }) => node)),
    dispose() {
      clearInterval(timer);
      for (const face of faces) face.dispose();
    },
  };
}
