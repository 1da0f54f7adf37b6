// Shows one view at a time. A view keeps no state that matters, so a change of language simply builds it again.

import { element } from "../../shared/dom.js";
import { language, otherLanguage, switchLanguage } from "../../shared/language.js";
import { t } from "../words.js";

/** @typedef {{node: HTMLElement, dispose: () => void}} View */

/** @type {{build: () => View, view: View} | null} */
let shown = null;

/**
 * @param {() => View} build
 * @param {string} [focus] Selects what takes the focus from the view before.
 */
export function show(build, focus = "h1") {
  const before = shown?.view;
  before?.dispose();
  before?.node.remove();
  document.documentElement.lang = language();
  document.title = t("robot-title");
  shown = { build, view: build() };
  document.body.append(shown.view.node);
  if (before) /** @type {HTMLElement | null} */ (shown.view.node.querySelector(focus))?.focus();
}

export function languageButton() {
  const onclick = () => {
    switchLanguage();
    if (shown) show(shown.build, ".language");
  };
  return element("button", { class: "quiet language", lang: otherLanguage(), onclick }, t("robot-other-language"));
}
