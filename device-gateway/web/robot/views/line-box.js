// A box for one line, with its button.

import { element, setText } from "../../shared/dom.js";
import { LONGEST_LINE, isTooLong, lengthOf } from "../frames.js";
import { t } from "../words.js";

/** The key code of every key press that an input method has taken. */
const IME_KEY = 229;
const COUNTED_FROM = 150;

/**
 * @param {{label: string, action: string, onType: (text: string) => void, onSend: () => void}} options
 */
export function lineBox({ label, action, onType, onSend }) {
  /** @type {HTMLInputElement} */
  const input = element("input", {
    type: "text",
    autocomplete: "off",
    enterkeyhint: "send",
    oninput: () => onType(input.value),
    /** @param {KeyboardEvent} event */
    onkeydown(event) {
      // Enter also confirms a Japanese conversion. Safari ends the composition first, and only the key code tells.
      if (event.key === "Enter" && !event.isComposing && event.keyCode !== IME_KEY) onSend();
    },
  });
  // Leaving the focus in the box keeps a phone's keyboard, and so the button, from moving under the finger.
  const onmousedown = (/** @type {Event} */ event) => event.preventDefault();
  const button = element("button", { class: "primary", onmousedown, onclick: () => onSend() }, action);
  const counter = element("p", { class: "counter", role: "status" });
  return {
    node: element("div", { class: "line-box" }, counter, input, button),
    input,
    /** @param {{text: string, canSend: boolean, label?: string}} state */
    update({ text, canSend, label: name = label }) {
      // Setting it needlessly would end a composition.
      if (input.value !== text) input.value = text;
      input.placeholder = name;
      input.setAttribute("aria-label", name);
      // Unlike `disabled`, this does not throw a keyboard's focus away.
      button.setAttribute("aria-disabled", String(!canSend || !text.trim() || isTooLong(text)));
      input.setAttribute("aria-invalid", String(isTooLong(text)));
      counter.toggleAttribute("data-over", isTooLong(text));
      setText(counter, countOf(text));
    },
  };
}

/** @param {string} text */
function countOf(text) {
  const [count, most] = [lengthOf(text), LONGEST_LINE];
  if (count > most) return t("robot-count-over", { count, most, over: count - most });
  return count >= COUNTED_FROM && `${count} / ${most}`;
}
