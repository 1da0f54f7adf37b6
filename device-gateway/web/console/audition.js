// A private chat with a robot's persona as it stands in the form. Nothing of it is spoken, recorded or sent to a room.

import { button, field, note } from "./controls.js";
import { attempt, outcome, tell } from "./set-up/attempts.js";
import { change } from "./state.js";
import { h } from "./view.js";
import { t } from "./words.js";

/** The key code of every key press that an input method has taken. */
const IME_KEY = 229;

/**
 * Returns its view, which must stand inside the robot's form.
 * @param {string} robotName
 */
export function audition(robotName) {
  /** @type {[string, string][]} */
  let earlier = [];
  let lastPersona = "";
  tell("audition", "plain", null);

  async function send() {
    const box = /** @type {HTMLInputElement} */ (document.getElementById("audition"));
    const question = box.value.trim();
    if (!question || !box.form) return;
    const { name, ghost, persona } = Object.fromEntries(new FormData(box.form));
    // What the old persona said would colour the new one's answers.
    if (persona !== lastPersona) earlier = [];
    lastPersona = String(persona);
    const chat = { name: name || robotName, ghost: ghost || null, persona, earlier, question };
    const answer = await attempt("audition", { action: "audition", ...chat });
    if (!answer) return;
    earlier = [...earlier, [question, answer.said]];
    if (box.value.trim() === question) box.value = "";
    change({});
  }

  /** @param {KeyboardEvent} event */
  function onkeydown(event) {
    if (event.key !== "Enter" || event.isComposing || event.keyCode === IME_KEY) return;
    // Or it would save the form.
    event.preventDefault();
    /** @type {HTMLElement | null} */ (document.querySelector(".audition button"))?.click();
  }

  return () => h("details.folded.audition", {},
    h("summary", {}, t("console-audition")),
    h("div.stack", {},
      note(t("console-audition-about")),
      h("div", { role: "log" }, earlier.map(([asked, said]) => [h("p.said.asked", {}, asked), h("p.said", {}, said)])),
      field(t("console-audition-box"), h("input", { id: "audition", maxlength: 500, onkeydown })),
      button(t("console-audition-send"), send),
      outcome("audition")));
}
