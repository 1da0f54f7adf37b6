// Listening, HTTPS, who may do what from Matrix, and how long the record is kept.

import { VERBATIM, button, checkbox, field, form, note, select, submitButton, toggle } from "../controls.js";
import { h } from "../view.js";
import { dotted, t, term } from "../words.js";
import { attempt, outcome, save, seconds, tell } from "./attempts.js";
import { entry, folded, serverForm } from "./parts.js";

/** @import {Server, Settings} from "../types.js" */

/** @type {import("../words.js").Glossary} */
const LEVELS = {
  user: () => t("console-setup-level-user"),
  admin: () => t("console-setup-level-admin"),
  relay: () => t("console-setup-level-relay"),
  block: () => t("console-setup-level-block"),
};

/** @param {Settings} settings */
export function moreStep({ listening, https, shakeAdmits, permissions, retention, file }) {
  return [
    h("h3", {}, t("console-setup-listening")),
    note(t("console-setup-listening-about")),
    h("ul.list", {}, listening && inUse(listening)),
    folded(t("console-setup-choose-listening"), serverForm("listening", {
      example: "127.0.0.1:8080/inference",
      tryOut: (typed) => tryOut("listening", typed),
      use: (typed) => save("listening", { action: "useListening", ...typed }),
    })),
    toggle(t("console-setup-https"), https,
      (on) => save("https", { action: "setHttps", on }, null)),
    outcome("https"),
    toggle(t("console-setup-shake-admits"), shakeAdmits,
      (on) => save("shake", { action: "setShakeAdmits", on }, null)),
    outcome("shake"),
    h("h3", {}, t("console-setup-permissions")),
    h("ul.list", {}, Object.entries(permissions).map(permission)),
    permissionForm(),
    h("h3", {}, t("console-setup-record")),
    retentionForm(retention),
    note(t("console-setup-file", { file })),
  ];
}

/** @param {Server} service */
function inUse({ url, model, hasKey }) {
  const place = "listening in use";
  return entry(url ?? "", dotted(model, hasKey && t("console-setup-has-key")),
    h("div.chips", {},
      button(t("console-setup-try"), () => tryOut(place, { url, model })),
      button(t("console-remove"), () => save(place, { action: "removeListening" }, null), { look: "quiet" })),
    outcome(place));
}

/**
 * @param {string} place
 * @param {object} service
 */
function tryOut(place, service) {
  return attempt(place, { action: "tryListening", ...service },
    ({ ms }) => t("console-setup-it-answered", { time: seconds(ms) }));
}

/** @param {[string, string]} entry */
function permission([who, level]) {
  const remove = () => save("permissions", { action: "setPermission", who, level: null });
  return h("li.row", { key: who },
    h("div.grow", {}, h("strong", {}, who), note(term(LEVELS, level))),
    button(t("console-remove"), remove, { look: "quiet", label: t("console-remove-label", { name: who }) }));
}

function permissionForm() {
  /**
   * @param {Record<string, string>} fields
   * @param {HTMLFormElement} filled
   */
  async function permit(fields, filled) {
    if (await save("permissions", { action: "setPermission", ...fields })) filled.reset();
  }
  return form(permit,
    field(t("console-setup-who"), h("input", { name: "who", required: true, placeholder: "@you:matrix.org", ...VERBATIM }),
      t("console-setup-who-hint")),
    field(t("console-setup-level"),
      select({ name: "level" }, Object.keys(LEVELS).map((level) => [level, term(LEVELS, level)]))),
    submitButton(t("console-setup-permit"), "plain"),
    outcome("permissions"));
}

/** @param {string | null} retention */
function retentionForm(retention) {
  /** @type {[string, string][]} */
  const spans = [1, 7, 30, 90, 365].map((days) => [`${days}days`, t("console-setup-days", { days })]);
  if (retention && spans.every(([span]) => span !== retention)) spans.push([retention, retention]);
  /** @type {Parameters<typeof form>[0]} */
  function keep({ span, sure }) {
    if (!span || sure) return save("retention", { action: "setRetention", span: span || null });
    return tell("retention", "bad", t("console-setup-confirm-retention"));
  }
  return form(keep,
    field(t("console-setup-keep-for"),
      select({ name: "span", value: retention ?? "" }, [["", t("console-setup-for-ever")], ...spans])),
    checkbox("sure", t("console-setup-delete-older")),
    submitButton(t("console-setup-set-retention"), "plain"),
    outcome("retention"));
}
