// The first screen: three ways to join in.

import { query } from "../../shared/api.js";
import { element, setText } from "../../shared/dom.js";
import { COLOURS, Face } from "../../shared/face.js";
import { explain } from "../problems.js";
import { load, save } from "../saved.js";
import { t } from "../words.js";
import { icon } from "./icons.js";
import { languageButton } from "./screen.js";

/** @import { Profile } from "../saved.js" */

const LONGEST_NAME = 20;
const LINE_MS = 2200;

/**
 * @param {{pass: string | null, onAsk: () => void, onBecome: (profile: Profile) => void}} options
 * @returns {import("./screen.js").View}
 */
export function welcomeView({ pass, onAsk, onBecome }) {
  let hasGoodPass = pass !== null;
  const trio = chattingTrio();
  const name = namePicker();
  const notice = element("p", { class: "notice", role: "status" });
  const become = (/** @type {Profile["kind"]} */ kind) => () =>
    onBecome({ kind, name: name.read(), mayWait: !hasGoodPass });
  const ask = choice("question", t("robot-welcome-ask"), t("robot-welcome-ask-hint"), onAsk);
  const asRobot = element(
    "section",
    {},
    element("h2", {}, t("robot-welcome-become")),
    name.node,
    choice("sparkle", t("robot-welcome-scripted"), t("robot-welcome-scripted-hint"), become("browserSimulator")).button,
    choice("keyboard", t("robot-welcome-typed"), t("robot-welcome-typed-hint"), become("phoneCompanion")).button,
  );

  /** @param {string} why */
  function doWithoutPass(why) {
    hasGoodPass = false;
    setText(notice, why);
    ask.button.disabled = true;
    setText(ask.hint, t("robot-welcome-needs-pass"));
  }
  if (pass === null) doWithoutPass(t("robot-welcome-no-pass"));
  else {
    query(pass, { query: "visit" }).then(
      ({ hasSeats }) => (asRobot.hidden = hasSeats),
      // Any other failure is better told when the visitor has chosen.
      ({ code }) => code === "unauthorized" && doWithoutPass(explain("wrongJoinCode")),
    );
  }

  const heading = element("h1", { tabindex: -1 }, t("robot-welcome-heading"));
  const node = element(
    "main",
    { class: "welcome" },
    languageButton(),
    element("header", {}, trio.node, heading, element("p", {}, t("robot-welcome-lead"))),
    element("div", { class: "ways" }, notice, ask.button, asRobot),
  );
  return { node, dispose: trio.dispose };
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

function namePicker() {
  const names = t("robot-names").split("\n");
  /** @type {HTMLInputElement} */
  const input = element("input", {
    type: "text",
    maxlength: LONGEST_NAME,
    autocomplete: "off",
    spellcheck: "false",
    oninput: () => save("name", input.value),
  });
  const suggest = () => {
    const others = names.filter((name) => name !== input.value);
    return others[Math.floor(Math.random() * others.length)];
  };
  const onclick = () => {
    input.value = suggest();
    save("name", null);
  };
  input.value = load("name") || suggest();
  const label = element("label", {}, element("span", {}, t("robot-welcome-name")), input);
  const attributes = { class: "round", "aria-label": t("robot-welcome-another-name"), onclick };
  const another = element("button", attributes, icon("shuffle"));
  return {
    node: element("div", { class: "name-picker" }, label, another),
    read: () => input.value.replace(/[\s\p{Cc}]+/gu, " ").trim() || suggest(),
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
