// What became of the operator's last actions. Good news fades; a refusal stays until it is dismissed.

import { ApiError } from "../shared/api.js";
import { icon, iconButton } from "./controls.js";
import { change, state } from "./state.js";
import { h } from "./view.js";
import { t, term } from "./words.js";

const FADE_MS = 3500;
const READING_MS_PER_CHAR = 120;
const MOST_SHOWN = 3;

/** @type {import("./words.js").Glossary} */
const REFUSALS = {
  badRequest: () => t("console-refusal-bad-request"),
  unauthorized: () => t("console-refusal-unauthorized"),
  forbidden: () => t("console-refusal-forbidden"),
  notFound: () => t("console-refusal-not-found"),
  refused: () => t("console-refusal-refused"),
  rateLimited: () => t("console-refusal-rate-limited"),
  unavailable: () => t("console-refusal-unavailable"),
  unreachable: () => t("console-refusal-unreachable"),
};

let lastId = 0;

/** @param {string} text */
export function announce(text) {
  const id = ++lastId;
  change({ notices: [...state.notices.filter(({ isRefusal }) => isRefusal), { id, text, isRefusal: false }] });
  setTimeout(() => dismiss(id), Math.max(FADE_MS, text.length * READING_MS_PER_CHAR));
}

/**
 * @param {string} text
 * @param {string} [detail] The gateway's own words.
 */
export function complain(text, detail) {
  const others = state.notices.filter((old) => old.isRefusal && (old.text !== text || old.detail !== detail));
  change({ notices: [...others, { id: ++lastId, text, detail, isRefusal: true }].slice(-MOST_SHOWN) });
}

/** @param {unknown} error */
export function showRefusal(error) {
  if (!(error instanceof ApiError)) throw error;
  complain(term(REFUSALS, error.code), error.code === "unreachable" ? undefined : error.message);
}

export function clearNotices() {
  change({ notices: [] });
}

/** @param {number} id */
function dismiss(id) {
  change({ notices: state.notices.filter((notice) => notice.id !== id) });
}

export function notices() {
  const refusals = state.notices.filter(({ isRefusal }) => isRefusal);
  const news = state.notices.filter(({ isRefusal }) => !isRefusal);
  return h("div.notices", {},
    h("div.news", { role: "status" }, news.map(({ id, text }) => h("p", { key: id }, icon("check"), text))),
    refusals.map(({ id, text, detail }) =>
      h("div.refusal", { key: id, role: "alert" },
        h("div.grow", {}, h("strong", {}, text), detail && h("p.detail", {}, detail)),
        iconButton("close", t("console-dismiss"), () => dismiss(id)))));
}
