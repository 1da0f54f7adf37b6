// Asking a question. It stays on the screen with its answer while the talk goes on below.

import { element, setText } from "../../shared/dom.js";
import { explain } from "../problems.js";
import { t } from "../words.js";
import { bubble, captionList, refill } from "./caption-list.js";
import { icon } from "./icons.js";
import { lineBox } from "./line-box.js";
import { microphone } from "./microphone.js";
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
    onType: (text) => asking.edit({ text }),
    onSend: () => asking.ask(),
  });
  const voice = microphone(asking.dictation);
  box.input.after(voice.button);
  const suggestions = t("robot-ask-suggestions").split("\n").map((question) =>
    element("button", { onclick: () => asking.ask(question) }, question),
  );

  function update() {
    const { addressee } = asking;
    robots.update();
    voice.update();
    exchange.update();
    captions.update(asking.captions.all.filter((caption) => isOfTheTalk(asking, caption)));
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
    element("footer", {}, notice, voice.hint, element("div", { class: "suggestions" }, ...suggestions), box.node),
  );
  return { node, dispose: robots.dispose };
}

/**
 * Whether it belongs under the visitor's own question and answer, which are shown apart.
 * @param {Asking} asking
 * @param {Caption} caption
 */
function isOfTheTalk({ exchange }, { key, eventId, isNotice }) {
  const { question, answer } = exchange.now;
  return !isNotice && eventId !== question?.eventId && key !== answer?.key;
}

/** @param {Asking} asking */
function noticeFor({ link, refusal, scene, robots }) {
  if (link === "unauthorized") return explain("wrongJoinCode");
  if (link === "closed") return explain("closed");
  if (link === "reconnecting" || link === "stalled") return t("robot-state-reconnecting");
  if (!scene) return null;
  if (scene.conversation === null) return explain("notFound");
  if (scene.phase === "ended") return explain("ended");
  if (scene.silenced || scene.phase === "paused") return explain("stopped");
  if (refusal) return explain(refusal);
  if (robots.length === 0) return t("robot-ask-nobody");
  return robots.some(({ canBeAsked }) => canBeAsked) ? null : t("robot-ask-none-can");
}

/** @param {Asking} asking */
function progressOf({ exchange, scene, robots, apology }) {
  const { question, isGivenUp } = exchange.now;
  if (isGivenUp) return t("robot-ask-unanswered");
  const thinker = scene?.answering.includes(question?.eventId ?? "") && robots.find(({ id }) => id === scene.thinking);
  if (thinker) return t("robot-ask-thinking", { name: thinker.name });
  return apology?.text ?? t("robot-ask-waiting");
}

/** @param {Asking} asking */
function exchangeCard(asking) {
  const heading = element("h2", {}, t("robot-ask-prompt"));
  const prompt = element("div", { class: "prompt" }, heading, element("p", {}, t("robot-ask-pick")));
  const progress = element("p", { class: "progress" });
  const node = element("section", { class: "exchange", "aria-live": "polite" }, prompt);
  /** @type {{questionId?: string, answerKey?: string}} */
  let shown = {};

  function update() {
    const { question, answer } = asking.exchange.now;
    setText(progress, progressOf(asking));
    if (question?.id !== shown.questionId) {
      const own = question && bubble({ ...question, speaker: { id: "", name: t("robot-you"), kind: "person" }, isOwn: true });
      node.replaceChildren(...(own ? [own, progress] : [prompt]));
      shown = { questionId: question?.id };
    }
    if (answer && answer.key !== shown.answerKey) node.lastElementChild?.replaceWith(bubble(answer));
    if (answer) refill(/** @type {HTMLElement} */ (node.lastElementChild), answer);
    shown.answerKey = answer?.key;
  }
  return { node, update };
}
