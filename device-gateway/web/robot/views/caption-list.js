// Shows captions, newest at the bottom.

import { usualColour } from "../../shared/colours.js";
import { element, setText } from "../../shared/dom.js";
import { languageOf } from "../../shared/language.js";
import { t } from "../words.js";

/** @import { Caption } from "../captions.js" */

/** @param {Caption} caption */
export function bubble({ speaker, text, isOwn, isNotice }) {
  const node = element(
    "p",
    { class: "bubble", "data-own": isOwn, "data-notice": isNotice },
    !isNotice && element("bdi", { class: "speaker" }, speaker.name),
    element("span", { class: "said", lang: languageOf(text), dir: "auto" }, text),
  );
  if (speaker.kind === "agent") node.style.setProperty("--speaker", usualColour(speaker));
  return node;
}

/**
 * A line that comes a sentence at a time grows in its bubble.
 * @param {HTMLElement} node
 * @param {Caption} caption
 */
export function refill(node, { text }) {
  setText(/** @type {HTMLElement} */ (node.querySelector(".said")), text);
}

export function captionList() {
  const lines = element("div", { class: "lines" });
  const label = t("robot-captions");
  // Its style holds it at the bottom, unless the reader has scrolled up.
  const node = element("div", { class: "captions", role: "log", tabindex: 0, "aria-label": label }, lines);
  /** @type {Map<Caption, HTMLElement>} */
  const bubbles = new Map();
  return {
    node,
    /** @param {Caption[]} captions */
    update(captions) {
      for (const [caption, shown] of bubbles) {
        if (captions.includes(caption)) continue;
        shown.remove();
        bubbles.delete(caption);
      }
      for (const caption of captions) {
        const shown = bubbles.get(caption);
        if (shown) refill(shown, caption);
        else bubbles.set(caption, lines.appendChild(bubble(caption)));
      }
    },
  };
}
