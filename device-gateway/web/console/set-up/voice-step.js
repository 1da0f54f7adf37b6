// The voice of robots that have none of their own.

import { button, note } from "../controls.js";
import { change } from "../state.js";
import { h } from "../view.js";
import { t } from "../words.js";
import { attempt, outcome, save, tell } from "./attempts.js";
import { entry, folded, nameOf, serverForm } from "./parts.js";

/** @typedef {{name: string, title: string, url: string, speakers: number}} Found */

/** @type {Found[] | undefined} */
let found;

export async function lookForVoices() {
  // That also finds a program which has been installed since the start.
  await save("find-voices", { action: "reload" }, null);
  found = await attempt("find-voices", { action: "findVoices" });
  change({});
}

/** @param {import("../types.js").Settings} settings */
export function voiceStep({ voices, whyNoJapanese }) {
  const others = found?.filter(({ name }) => voices.every((voice) => voice.name !== name)) ?? [];
  /** @type {(place: string, engine: string, example: string) => import("../view.js").View} */
  const typedIn = (place, engine, example) => serverForm(place, {
    example,
    tryOut: (typed) => hear(place, { name: nameOf(typed.url), [engine]: typed }),
    use: (typed) => save(place, { action: "useVoice", name: nameOf(typed.url), [engine]: typed }),
  });
  return [
    note(t("console-setup-voice-about")),
    h("h3", {}, t("console-setup-in-use")),
    h("ul.list", {}, voices.map(inUse)),
    voices.length === 0 && note(t("console-setup-no-voice")),
    whyNoJapanese && h("p.advice", {}, whyNoJapanese),
    h("h3", {}, t("console-setup-on-this-computer")),
    h("ul.list", {}, others.map(offer)),
    found?.length === 0 && note(
      t("console-setup-no-engines")),
    button(t("console-setup-look-again"), lookForVoices, { look: "quiet" }),
    outcome("find-voices"),
    folded(t("console-setup-other-voicevox"),
      typedIn("other-voicevox", "voicevox", "192.168.1.20:50021")),
    folded(t("console-setup-other-voice"), typedIn("other-voice", "openai", "https://api.openai.com/v1")),
  ];
}

/** @param {{name: string, isInstalled: boolean}} voice */
function inUse({ name, isInstalled }) {
  const place = `voice ${name}`;
  const remove = () => save(place, { action: "removeVoice", name }, null);
  return entry(name, isInstalled && t("console-setup-installed"),
    h("div.chips", {},
      button(t("console-setup-try"), () => hear(place, { name }), { icon: "sound" }),
      !isInstalled && button(t("console-remove"), remove, { look: "quiet" })),
    outcome(place));
}

/** @param {Found} engine */
function offer({ name, title, url, speakers }) {
  const place = `voice ${name}`;
  const choice = { name, voicevox: { url } };
  return entry(title, t("console-setup-speakers", { speakers }),
    h("div.actions", {},
      button(t("console-setup-try"), () => hear(place, choice), { icon: "sound" }),
      button(t("console-setup-use"), () => save(place, { action: "useVoice", ...choice }), { look: "primary" })),
    outcome(place));
}

/**
 * @param {string} place
 * @param {{name: string}} choice
 */
async function hear(place, choice) {
  const answer = await attempt(place, { action: "tryVoice", ...choice });
  if (!answer) return;
  const bytes = Uint8Array.from(atob(answer.wav), (byte) => byte.charCodeAt(0));
  const sound = new Audio(URL.createObjectURL(new Blob([bytes], { type: "audio/wav" })));
  sound.onended = () => URL.revokeObjectURL(sound.src);
  await sound.play().then(
    () => tell(place, "good", t("console-setup-playing")),
    () => tell(place, "bad", t("console-setup-not-played")));
}
