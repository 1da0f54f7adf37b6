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
  badRequest: ["That has a mistake in it.", "入力に誤りがあります。"],
  unauthorized: ["The token was not accepted.", "トークンが受け付けられませんでした。"],
  forbidden: ["The gateway takes no commands from this address.", "このアドレスからは操作できません。"],
  notFound: ["That was not found.", "対象が見つかりませんでした。"],
  refused: ["The gateway refused.", "この操作は断られました。"],
  rateLimited: ["Too fast. Try again in a moment.", "操作が多すぎます。少し待ってからお試しください。"],
  unavailable: ["That cannot be done just now.", "いまは実行できません。"],
  unreachable: [
    "No answer from the gateway. It may not have been done.",
    "応答がありません。実行されていないかもしれません。",
  ],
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
 * @param {string} [detail] The gateway's own words, which are English.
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
        h("div.grow", {}, h("strong", {}, text), detail && h("p.detail", { lang: "en" }, detail)),
        iconButton("close", t("Dismiss", "閉じる"), () => dismiss(id)))));
}
