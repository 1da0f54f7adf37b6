// The button for asking by voice, and what it has to say.

import { element, setText } from "../../shared/dom.js";
import { t } from "../words.js";
import { icon } from "./icons.js";

/** @import { Dictation, Trouble } from "../dictation.js" */

/** @type {Record<Trouble, () => string>} */
const TROUBLES = {
  denied: () => t("robot-voice-denied"),
  noMicrophone: () => t("robot-voice-no-microphone"),
  silence: () => t("robot-voice-silence"),
  busy: () => t("robot-voice-busy"),
  failed: () => t("robot-voice-failed"),
};

/** @param {Dictation} dictation */
export function microphone(dictation) {
  const onclick = () => (dictation.way === "needsHttps" ? location.assign("secure") : dictation.press());
  const button = element("button", { class: "round microphone", onclick }, icon("microphone"));
  const hint = element("p", { class: "hint", role: "status" });
  function update() {
    const isListening = dictation.phase === "listening";
    button.hidden = !dictation.way;
    button.setAttribute("aria-label", isListening ? t("robot-voice-stop") : t("robot-voice-start"));
    button.toggleAttribute("data-listening", isListening);
    hint.classList.toggle("notice", dictation.trouble !== null);
    setText(hint, hintFor(dictation));
  }
  return { button, hint, update };
}

/** @param {Dictation} dictation */
function hintFor({ trouble, phase, way }) {
  if (trouble) return TROUBLES[trouble]();
  if (phase === "writing") return t("robot-voice-writing");
  if (phase === "written") return t("robot-voice-written");
  if (phase !== "listening") return null;
  return way === "gateway"
    ? t("robot-voice-listening")
    : t("robot-voice-listening-by-browser");
}
