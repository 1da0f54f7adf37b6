// Where the owner of a typed robot writes, raises a hand and passes.

import { element, setText } from "../../shared/dom.js";
import { Face } from "../../shared/face.js";
import { explain } from "../problems.js";
import { t } from "../words.js";
import { icon } from "./icons.js";
import { lineBox } from "./line-box.js";

/** @import { Emotion } from "../frames.js" */
/** @import { TypedGhost } from "../ghost/typed.js" */

const COUNTDOWN_STEP_MS = 250;
const HURRY_SECONDS = 5;

/** @type {Record<Emotion, () => string>} */
const MOODS = {
  neutral: () => t("robot-mood-neutral"),
  happy: () => t("robot-mood-happy"),
  sad: () => t("robot-mood-sad"),
  angry: () => t("robot-mood-angry"),
  sleepy: () => t("robot-mood-sleepy"),
  doubt: () => t("robot-mood-doubt"),
};

/** @param {TypedGhost} ghost */
export function composer(ghost) {
  const box = lineBox({
    label: t("robot-composer-box"),
    action: t("robot-composer-send"),
    onType: (typed) => ghost.type(typed),
    onSend: () => ghost.send(),
  });
  // A button that is about to vanish hands a keyboard's focus to the box. A tap does not, or the keys would pop up.
  const thenBox = (/** @type {() => void} */ act) => (/** @type {MouseEvent} */ event) => {
    act();
    if (event.detail === 0) box.input.focus();
  };
  const turn = turnBanner(ghost, thenBox(() => ghost.pass()));
  const moods = moodPicker(ghost);
  const hint = element("p", { class: "hint", role: "status" });

  const handLabel = element("span");
  const hand = element("button", { class: "hand", onclick: () => ghost.send() }, icon("hand"), handLabel);

  const edit = () => {
    ghost.takeBack();
    box.input.focus();
  };
  const takeBack = element("button", { class: "quiet", onclick: edit }, t("robot-composer-take-back"));
  const [when, line] = [element("small"), element("span", { dir: "auto" })];
  const waiting = element("div", { class: "waiting" }, icon("hand"), element("p", {}, when, line), takeBack);

  function update() {
    const hasLine = ghost.waiting !== null;
    turn.update();
    box.update({ text: ghost.text, canSend: !hasLine });
    setText(hint, hintFor(ghost));
    hint.classList.toggle("notice", ghost.setback !== null || ghost.hindrance !== null);
    setText(handLabel, hasLine ? t("robot-composer-hand-up") : t("robot-composer-raise-hand"));
    hand.setAttribute("aria-pressed", String(hasLine));
    hand.setAttribute("aria-disabled", String(!ghost.canSend));
    waiting.hidden = !hasLine;
    takeBack.hidden = ghost.isSent;
    setText(when, whenSaid(ghost));
    setText(line, ghost.waiting);
  }

  const extras = element("div", { class: "extras" }, moods.node, hand);
  return {
    node: element("footer", { class: "composer" }, hint, turn.node, waiting, box.node, extras),
    update,
    dispose() {
      turn.dispose();
      moods.dispose();
    },
  };
}

/** @param {TypedGhost} ghost */
function whenSaid({ hindrance, isSent }) {
  if (hindrance) return t("robot-composer-held");
  return isSent ? t("robot-composer-sent") : t("robot-composer-waiting");
}

/** @param {TypedGhost} ghost */
function hintFor({ setback, waiting, offer, hindrance }) {
  if (setback && waiting === null) return t("robot-composer-back-in-box", { problem: explain(setback) });
  // The page's heading tells of those that are the connection's.
  if (hindrance) return ["muted", "paused", "ended"].includes(hindrance) ? explain(hindrance) : null;
  if (setback) return t("robot-composer-will-retry", { problem: explain(setback) });
  return waiting === null && !offer ? t("robot-composer-hint") : null;
}

/**
 * @param {TypedGhost} ghost
 * @param {(event: MouseEvent) => void} onPass
 */
function turnBanner(ghost, onPass) {
  const seconds = element("span", { class: "seconds", role: "timer", "aria-label": t("robot-composer-seconds-left") });
  const call = element("strong", { role: "alert" });
  const pass = element("button", { onclick: onPass }, t("robot-composer-pass"));
  const node = element("div", { class: "turn", hidden: true }, seconds, call, pass);
  let timer = 0;

  function update() {
    const { offer } = ghost;
    // Chrome complains of a buzz before the first tap.
    if (offer && node.hidden && navigator.userActivation?.hasBeenActive) navigator.vibrate?.([80, 60, 80]);
    node.hidden = !offer;
    setText(call, offer && t("robot-composer-your-turn"));
    clearTimeout(timer);
    if (!offer) return;
    const leftMs = Math.max(0, offer.endsAt - performance.now());
    setText(seconds, String(Math.ceil(leftMs / 1000)));
    seconds.style.setProperty("--left", (leftMs / offer.lengthMs).toFixed(3));
    node.toggleAttribute("data-hurry", leftMs <= HURRY_SECONDS * 1000);
    timer = setTimeout(update, COUNTDOWN_STEP_MS);
  }
  return { node, update, dispose: () => clearTimeout(timer) };
}

/** @param {TypedGhost} ghost */
function moodPicker(ghost) {
  const node = element("div", { class: "moods", role: "radiogroup", "aria-label": t("robot-composer-mood") });
  const faces = /** @type {Emotion[]} */ (Object.keys(MOODS)).map((emotion) => {
    const name = MOODS[emotion]();
    const face = new Face({ body: "none" });
    face.setEmotion(emotion);
    const radio = { type: "radio", name: "mood", "aria-label": name, checked: emotion === ghost.emotion };
    const input = element("input", { ...radio, onchange: () => ghost.feel(emotion) });
    node.append(element("label", { title: name }, face.node, input));
    return face;
  });
  return { node, dispose: () => faces.forEach((face) => face.dispose()) };
}
