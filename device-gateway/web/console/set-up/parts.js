// What several steps of the set-up are made of.

import { VERBATIM, button, field, form, note, submitButton } from "../controls.js";
import { h } from "../view.js";
import { t } from "../words.js";
import { outcome } from "./attempts.js";

/** @import {View} from "../view.js" */
/** @typedef {{url: string, model: string, key: string}} Typed */

/**
 * @param {string} name
 * @param {string | false | null} about
 * @param {...View} controls
 */
export function entry(name, about, ...controls) {
  return h("li.stack.listed", { key: name, "aria-label": name },
    h("div", {}, h("strong", {}, name), about && note(about)),
    controls);
}

/**
 * @param {string} title
 * @param {...View} contents
 */
export function folded(title, ...contents) {
  return h("details.folded", {}, h("summary", {}, title), h("div.stack", {}, contents));
}

/** For a form that takes a password or a key. */
export function plainTextWarning() {
  return !isSecureContext && h("p.advice", {},
    t("console-setup-not-encrypted"));
}

/**
 * A server's address, model and key.
 * @param {string} place
 * @param {object} options
 * @param {string} options.example
 * @param {string[]} [options.models] Are suggested.
 * @param {(typed: Typed) => unknown} [options.list]
 * @param {(typed: Typed) => unknown} options.tryOut
 * @param {(typed: Typed) => Promise<boolean>} options.use
 */
export function serverForm(place, { example, models = [], list, tryOut, use }) {
  /** @param {(typed: Typed) => unknown} action */
  const withFields = (action) => () => {
    const filled = /** @type {HTMLFormElement} */ (document.getElementById(place)?.querySelector("form"));
    return filled.reportValidity() && action(typedIn(filled));
  };
  /** @type {Parameters<typeof form>[0]} */
  const submit = async (_, filled) => (await use(typedIn(filled))) && filled.reset();
  return h("div", { id: place },
    form(submit,
      field(t("console-address"), h("input", { name: "url", required: true, placeholder: example, ...VERBATIM })),
      field(t("console-setup-key"), h("input", { name: "key", type: "password", ...VERBATIM }),
        t("console-setup-key-hint")),
      plainTextWarning(),
      field(t("console-setup-model"), h("input", { name: "model", list: `${place}-models`, ...VERBATIM })),
      h("datalist", { id: `${place}-models` }, models.map((value) => h("option", { key: value, value }))),
      h("div.actions", {},
        list && button(t("console-setup-list-models"), withFields(list)),
        button(t("console-setup-try"), withFields(tryOut)),
        submitButton(t("console-setup-use"))),
      outcome(place)));
}

/**
 * What a server is called in config.toml.
 * @param {string} url
 */
export function nameOf(url) {
  return url.replace(/^\w+:\/\//, "").split("/")[0].replace(/[^\w.]+/g, "-").slice(0, 20) || "server";
}

/**
 * @param {HTMLFormElement} filled
 * @returns {Typed}
 */
function typedIn(filled) {
  const value = (/** @type {string} */ name) => String(new FormData(filled).get(name)).normalize("NFKC").trim();
  return { url: value("url"), model: value("model"), key: value("key") };
}
