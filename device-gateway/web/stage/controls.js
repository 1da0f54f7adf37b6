// The buttons in the corner, each with a key.

import { element, setText, shape } from "../shared/dom.js";
import { languageOf } from "../shared/language.js";
import { t } from "./words.js";

const ICONS = {
  sound: "M4 9v6h4l5 4V5L8 9zM16.5 9a4 4 0 0 1 0 6M19 6a8 8 0 0 1 0 12",
  voices: "M4 5h16v11h-8l-5 4v-4H4zM9 9.5v2M12 8v5M15 9.5v2",
  language: "M12 3a9 9 0 1 0 0 18a9 9 0 0 0 0-18M3 12h18M12 3c-5 5-5 13 0 18c5-5 5-13 0-18",
  screen: "M4 9V4h5M15 4h5v5M20 15v5h-5M9 20H4v-5",
};
const IDLE_MS = 4000;

export class Controls {
  #sound;
  #voices;
  #language;
  #screen;
  #trouble = element("p", { class: "trouble", role: "status" });
  #idleTimer = 0;

  /**
   * @param {HTMLElement} node
   * @param {{onSound: () => void, onVoices: () => void, onLanguage: () => void}} listener
   */
  constructor(node, { onSound, onVoices, onLanguage }) {
    this.#sound = button("sound", "S", onSound);
    this.#voices = button("voices", "V", onVoices);
    this.#language = button("language", "L", onLanguage);
    this.#screen = button("screen", "F", toggleFullScreen);
    this.#screen.hidden = !document.fullscreenEnabled;
    const buttons = [this.#sound, this.#voices, this.#language, this.#screen];
    node.append(...buttons, this.#trouble);

    addEventListener("keydown", ({ key, repeat, ctrlKey, metaKey, altKey }) => {
      if (repeat || ctrlKey || metaKey || altKey) return;
      buttons.find((button) => !button.hidden && button.dataset.key === key.toUpperCase())?.click();
    });
    for (const type of ["pointermove", "pointerdown", "keydown"]) addEventListener(type, () => this.#wake());
    this.#wake();
  }

  /** @param {{isLive: boolean, isVoicing: boolean, ownVoices: boolean, wasHeard: boolean}} state */
  show({ isLive, isVoicing, ownVoices, wasHeard }) {
    this.#sound.hidden = !isLive;
    this.#sound.toggleAttribute("data-urgent", !isVoicing);
    this.#voices.hidden = !isVoicing;
    this.#voices.setAttribute("aria-pressed", String(ownVoices));
    label(this.#sound, isVoicing ? t("stage-turn-sound-off") : t("stage-turn-sound-on"));
    label(this.#voices, t("stage-own-voices"));
    label(this.#language, t("stage-other-language"));
    label(this.#screen, t("stage-full-screen"));
    setText(this.#trouble, isVoicing && !wasHeard ? t("stage-no-sound") : "");
  }

  // Left alone, the buttons and the pointer step back from the show.
  #wake() {
    document.body.toggleAttribute("data-idle", false);
    clearTimeout(this.#idleTimer);
    this.#idleTimer = setTimeout(() => document.body.toggleAttribute("data-idle", true), IDLE_MS);
  }
}

/**
 * @param {keyof typeof ICONS} name
 * @param {string} key
 * @param {() => void} onclick
 */
function button(name, key, onclick) {
  const icon = shape("svg", { viewBox: "0 0 24 24", "aria-hidden": "true" }, shape("path", { d: ICONS[name] }));
  const attributes = { type: "button", id: name, "data-key": key, "aria-keyshortcuts": key, onclick };
  return element("button", attributes, icon, element("span"));
}

/**
 * @param {HTMLButtonElement} button
 * @param {string} text
 */
function label(button, text) {
  button.lang = languageOf(text);
  button.title = `${text} (${button.dataset.key})`;
  button.setAttribute("aria-label", text);
  setText(button.children[1], text);
}

function toggleFullScreen() {
  const change = document.fullscreenElement ? document.exitFullscreen() : document.documentElement.requestFullscreen();
  // A browser that refuses leaves the page as it was, which says enough.
  change.catch(() => {});
}
