// The page's standing words: the headline, the topic, and why nobody is talking.

import { element, setText } from "../shared/dom.js";
import { language } from "../shared/language.js";
import { fit } from "./fit.js";
import { quoted, redraw } from "./text.js";
import { t } from "./words.js";

/** @typedef {import("../shared/feed.js").Scene} Scene */

/** Each with a headline and a hint. */
const STATES = {
  connecting: () => [t("stage-state-connecting"), ""],
  reconnecting: () => [t("stage-state-reconnecting"), t("stage-state-reconnecting-hint")],
  unauthorized: () => [t("stage-state-unauthorized"), t("stage-state-unauthorized-hint")],
  silenced: () => [t("stage-state-silenced"), t("stage-state-silenced-hint")],
  empty: () => [t("stage-state-empty"), t("stage-state-empty-hint")],
  offline: () => [t("stage-state-offline"), t("stage-state-offline-hint")],
  muted: () => [t("stage-state-muted"), t("stage-state-muted-hint")],
  waitingForOperator: () => [t("stage-state-operator"), t("stage-state-operator-hint")],
  waitingForSeats: () => [t("stage-state-seats"), t("stage-state-seats-hint")],
  talking: () => [t("stage-state-talking"), t("stage-state-talking-hint")],
  waiting: () => [t("stage-state-waiting"), t("stage-state-waiting-hint")],
  resting: () => [t("stage-state-resting"), t("stage-state-resting-hint")],
  paused: () => [t("stage-state-paused"), t("stage-state-paused-hint")],
  ended: () => [t("stage-state-ended"), t("stage-state-ended-hint")],
};

/** @param {{headline: HTMLElement, tagline: HTMLElement, systemVoice: HTMLElement}} nodes */
export function showHeadings({ headline, tagline, systemVoice }) {
  if (document.title !== t("stage-title")) document.title = t("stage-title");
  if (document.documentElement.lang !== language()) document.documentElement.lang = language();
  setText(headline, t("stage-headline"));
  setText(tagline, t("stage-tagline"));
  setText(systemVoice, t("stage-system-voice"));
}

/**
 * @param {HTMLElement} node
 * @param {Scene | null} scene
 */
export function showTopic(node, scene) {
  // For a few seconds a meeting takes the topic's place.
  const met = scene?.met.join(" ♥ ");
  const topic = met || scene?.topic || scene?.purpose;
  node.toggleAttribute("data-met", Boolean(met));
  node.hidden = !topic;
  const source = [topic, language(), innerWidth, innerHeight, scene?.hasSystemVoice];
  const words = topic && quoted(topic);
  redraw(node, source, () => (words ? [element("small", {}, met ? t("stage-met") : t("stage-topic")), words] : []));
  if (words && words.isConnected) fit(words, topic);
}

/**
 * @param {import("../shared/feed.js").FeedState | "connecting"} link
 * @param {Scene | null} scene
 * @returns {keyof typeof STATES}
 */
export function stateOf(link, scene) {
  if (link === "unauthorized" || link === "connecting") return link;
  if (link !== "live") return "reconnecting";
  if (!scene) return "connecting";
  const { conversation, phase, participants, waitsFor } = scene;
  if (scene.silenced) return "silenced";
  if (phase === "paused" || phase === "ended") return phase;
  if (conversation === null || participants.length === 0) return "empty";
  if (participants.every(({ state }) => state === "offline")) return "offline";
  if (participants.every(({ state }) => state === "offline" || state === "muted")) return "muted";
  if (waitsFor) return waitsFor === "operator" ? "waitingForOperator" : "waitingForSeats";
  return phase;
}

/**
 * @param {HTMLElement} node
 * @param {keyof typeof STATES} state
 */
export function showState(node, state) {
  const [headline, hint] = STATES[state]();
  document.body.dataset.state = state;
  redraw(node, headline, () => [element("h2", {}, headline), element("p", {}, hint)]);
}
