// Asking a question. It stays on the screen with its answer while the talk goes on below.

import { element, setText } from "../../shared/dom.js";
import { explain } from "../problems.js";
import { t } from "../words.js";
import { bubble, captionList, refill } from "./caption-list.js";
import { icon } from "./icons.js";
import { lineBox } from "./line-box.js";
import { robotRow } from "./robot-row.js";
import { languageButton } from "./screen.js";

/** @import { Asking } from "../asking.js" */
/** @import { Caption } from "../captions.js" */

/**
 * @param {Asking} asking
 * @param {() => void} onBack
 * @returns {import("./screen.js").View}
 */
export function askView(asking, onBack) {
  const robots = robotRow(asking);
  const exchange = exchangeCard(asking);
  const captions = captionList();
  const notice = element("p", { class: "notice", role: "alert" });
  const box = lineBox({
    label: t("robot-ask-box"),
    action: t("robot-ask-send"),
    onType(typed) {
      asking.text = typed;
      update();
    },
    onSend: () => asking.ask(),
  });
  const suggestions = t("robot-ask-suggestions").split("\n").map((question) =>
    element("button", { onclick: () => asking.ask(question) }, question),
  );

  function update() {
    const { question, answer } = asking;
    const addressee = asking.robots.find(({ id }) => id === asking.to);
    robots.update();
    exchange.update();
    captions.update(asking.captions.all.filter((caption) => ![question, answer].includes(caption)));
    const label = addressee && t("robot-ask-box-for", { name: addressee.name });
    box.update({ text: asking.text, canSend: !asking.isSending, label });
    setText(notice, noticeFor(asking));
  }
  asking.onChange = update;
  update();

  const node = element(
    "main",
    { class: "ask" },
    element(
      "header",
      { class: "bar" },
      element("button", { class: "round", "aria-label": t("robot-back"), onclick: onBack }, icon("back")),
      element("h1", { tabindex: -1 }, t("robot-ask-heading")),
      languageButton(),
    ),
    robots.node,
    exchange.node,
    captions.node,
    element("footer", {}, notice, element("div", { class: "suggestions" }, ...suggestions), box.node),
  );
  return { node, dispose: robots.dispose };
}

/** @param {Asking} asking */
function noticeFor({ link, problem, scene, robots }) {
  if (link === "unauthorized") return explain("wrongJoinCode");
  if (problem) return explain(problem);
  if (link === "reconnecting") return t("robot-state-reconnecting");
  if (!scene) return null;
  if (scene.phase === "ended") return explain("ended");
  if (scene.silenced || scene.phase === "paused") return explain("stopped");
  return robots.length === 0 ? t("robot-ask-nobody") : null;
}

/** @param {Asking} asking */
function exchangeCard(asking) {
  const heading = element("h2", {}, t("robot-ask-prompt"));
  const prompt = element("div", { class: "prompt" }, heading, element("p", {}, t("robot-ask-pick")));
  const progress = element("p", { class: "progress" });
  const node = element("section", { class: "exchange", "aria-live": "polite" }, prompt);
  /** @type {{question: Caption | null, answer: Caption | null}} */
  let shown = { question: null, answer: null };

  function update() {
    const { question, answer, scene } = asking;
    const thinker = asking.robots.find(({ id }) => id === scene?.thinking);
    const doing = thinker ? t("robot-ask-thinking", { name: thinker.name }) : t("robot-ask-waiting");
    setText(progress, asking.apology?.text ?? doing);
    if (question !== shown.question) {
      node.replaceChildren(...(question ? [bubble({ ...question, isOwn: true }, t("robot-you")), progress] : [prompt]));
    }
    if (answer && answer !== shown.answer) progress.replaceWith(bubble(answer));
    if (answer) refill(/** @type {HTMLElement} */ (node.lastElementChild), answer);
    shown = { question, answer };
  }
  return { node, update };
}
