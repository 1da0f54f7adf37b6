// The AI model that writes the robots' lines.

import { button, field, note, pill, select } from "../controls.js";
import { change } from "../state.js";
import { h } from "../view.js";
import { dotted, t } from "../words.js";
import { attempt, outcome, save, seconds } from "./attempts.js";
import { entry, folded, nameOf, serverForm } from "./parts.js";

/** @typedef {{name: string, title: string, url: string, models: string[]}} Found */

/** @type {Found[] | undefined} */
let found;
/** @type {string[]} Those of the server that was typed in. */
let listed = [];
/** @type {Map<string, string>} By server. */
const picked = new Map();

export async function lookForMinds() {
  found = await attempt("find-minds", { action: "findMinds" });
  change({});
}

/** @param {import("../types.js").Settings} settings */
export function mindStep({ minds }) {
  return [
    note(t("console-setup-mind-about")),
    minds.length > 0 && [h("h3", {}, t("console-setup-in-use")), h("ul.list", {}, minds.map(inUse))],
    h("h3", {}, t("console-setup-on-this-computer")),
    h("ul.list", {}, found?.map(offer)),
    found?.length === 0 && note(
      t("console-setup-no-minds")),
    button(t("console-setup-look-again"), lookForMinds, { look: "quiet" }),
    outcome("find-minds"),
    folded(t("console-setup-other-mind"), serverForm("other-mind", {
      example: "https://api.openai.com/v1",
      models: listed,
      list,
      tryOut: (typed) => tryOut("other-mind", typed),
      use: (typed) => save("other-mind", { action: "useMind", name: nameOf(typed.url), ...typed }),
    })),
  ];
}

/**
 * @param {import("../types.js").Server} mind
 * @param {number} index
 */
function inUse({ name, url, model, hasKey }, index) {
  const place = `mind ${name}`;
  const question = t("console-setup-trial-question");
  return entry(name, dotted(model, url, hasKey && t("console-setup-has-key")),
    h("div.chips", {},
      index === 0
        ? pill(t("console-setup-default"), "good")
        : button(t("console-setup-make-default"), () => save(place, { action: "preferMind", name })),
      button(t("console-setup-try"), () => attempt(place, { action: "audition", ghost: name, question }, whatItSaid)),
      button(t("console-remove"), () => save(place, { action: "removeMind", name }, null), { look: "quiet" })),
    outcome(place));
}

/** @param {Found} server */
function offer({ name, title, url, models }) {
  if (models.length === 0) {
    return entry(title, t("console-setup-no-models"));
  }
  const place = `found ${name}`;
  const service = () => ({ url, model: picked.get(name) ?? models[0] });
  const onchange = (/** @type {{target: HTMLSelectElement}} */ event) => picked.set(name, event.target.value);
  return entry(title, url,
    field(t("console-setup-model"), select({ value: service().model, onchange }, models.map((it) => [it, it]))),
    h("div.actions", {},
      button(t("console-setup-try"), () => tryOut(place, service())),
      button(t("console-setup-use"), () => save(place, { action: "useMind", name, ...service() }),
        { look: "primary" })),
    outcome(place));
}

/** @param {import("./parts.js").Typed} typed */
async function list(typed) {
  const describe = (/** @type {string[]} */ models) =>
    t("console-setup-models-listed", { count: models.length });
  listed = (await attempt("other-mind", { action: "listModels", ...typed }, describe)) ?? [];
  change({});
}

/**
 * @param {string} place
 * @param {{url: string}} service
 */
function tryOut(place, service) {
  return attempt(place, { action: "tryMind", ...service }, whatItSaid);
}

/** @param {{said: string, ms: number}} answer */
function whatItSaid({ said, ms }) {
  return t("console-setup-it-said", { said, time: seconds(ms) });
}
