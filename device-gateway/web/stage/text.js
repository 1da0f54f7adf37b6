// Puts other people's words on the page.

import { element } from "../shared/dom.js";
import { languageOf } from "../shared/language.js";

/**
 * `lang` gets Japanese its own glyphs and line breaks, and `bdi` keeps a right-to-left name to itself.
 * @param {string} text
 * @param {string} [className]
 */
export function quoted(text, className) {
  return element("bdi", { class: className, lang: languageOf(text) }, text);
}

/** @type {WeakMap<Element, string>} */
const drawnFrom = new WeakMap();

/**
 * Replaces a node's children only if `source` has changed. A scene comes with every turn, and redrawing would take the
 * keyboard's focus away and have a screen reader repeat itself.
 * @param {Element} node
 * @param {unknown} source
 * @param {() => (Node | string | false | null | undefined)[]} draw
 */
export function redraw(node, source, draw) {
  const key = JSON.stringify(source ?? null);
  if (drawnFrom.get(node) === key) return;
  drawnFrom.set(node, key);
  node.replaceChildren(...draw().flatMap((child) => child || []));
}
