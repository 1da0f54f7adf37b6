// The page's standing words: the headline, the topic, and why nobody is talking.

import { element } from "../shared/dom.js";
import { quoted, redraw } from "./text.js";

/** @typedef {import("../shared/feed.js").Scene} Scene */
/** @typedef {import("./words.js").Words} Words */

/**
 * @param {import("../shared/language.js").Language} language
 * @param {Words} words
 */
export function showHeadings(language, words) {
  if (document.title !== words.title) document.title = words.title;
  if (document.documentElement.lang !== language) document.documentElement.lang = language;
  for (const node of document.querySelectorAll("[data-word]")) {
    const text = words[/** @type {"headline" | "tagline" | "systemVoice"} */ (node.getAttribute("data-word"))];
    redraw(node, text, () => [text]);
  }
}

/**
 * @param {HTMLElement} node
 * @param {Scene | null} scene
 * @param {Words} words
 */
export function showTopic(node, scene, words) {
  const topic = scene?.topic || scene?.purpose;
  node.hidden = !topic;
  redraw(node, [topic, words.topic], () => (topic ? [element("small", {}, words.topic), quoted(topic)] : []));
}

/**
 * @param {import("../shared/feed.js").FeedState | "connecting"} link
 * @param {Scene | null} scene
 * @returns {keyof Words["states"]}
 */
export function stateOf(link, scene) {
  if (link !== "live") return link;
  if (!scene) return "connecting";
  if (scene.silenced) return "silenced";
  const isOpen = scene.phase !== "paused" && scene.phase !== "ended";
  return scene.conversation === null || (isOpen && scene.participants.length === 0) ? "empty" : scene.phase;
}

/**
 * @param {HTMLElement} node
 * @param {keyof Words["states"]} state
 * @param {Words} words
 */
export function showState(node, state, words) {
  const [headline, hint] = words.states[state];
  document.body.dataset.state = state;
  redraw(node, headline, () => [element("h2", {}, headline), element("p", {}, hint)]);
}
