// A form or a question on top of the panels. It is no modal <dialog>, since that would disable the stop button.

import { catchBack } from "../shared/back.js";
import { button, form, iconButton, submitButton } from "./controls.js";
import { dropDrafts } from "./drafts.js";
import { clearNotices } from "./notices.js";
import { change, state } from "./state.js";
import { h } from "./view.js";
import { t } from "./words.js";

/** @typedef {{title: string | (() => string), body: () => import("./view.js").View, onDeletion?: () => unknown}} Sheet */

/** @type {Element | null} */
let opener = null;

/**
 * @param {Sheet["title"]} title
 * @param {Sheet["body"]} body Called again at each refresh.
 * @param {Sheet["onDeletion"]} [onDeletion] For a sheet that holds its own copy of lines.
 */
export function openSheet(title, body, onDeletion) {
  if (state.sheet) change({ sheet: null });
  else opener = document.activeElement;
  catchBack();
  change({ sheet: { title, body, onDeletion }, notices: [] });
  focus(document.querySelector(".sheet [data-first]") ?? document.querySelector(".sheet"));
}

/** What was typed in it is there when it is opened again. Returns whether one was open. */
export function closeSheet() {
  if (!state.sheet) return false;
  change({ sheet: null });
  focus(opener?.isConnected ? opener : document.querySelector(`#${state.tab}`));
  return true;
}

function finishSheet() {
  dropDrafts(document.querySelector(".sheet"));
  closeSheet();
}

export function cancelSheet() {
  clearNotices();
  finishSheet();
}

/** @param {Element | null} target */
function focus(target) {
  if (target instanceof HTMLElement) target.focus();
}

/**
 * A form that closes its sheet if `submit` succeeds, and otherwise keeps what was typed.
 * @param {(fields: Record<string, string>) => Promise<boolean>} submit
 * @param {...import("./view.js").View} children
 */
export function sheetForm(submit, ...children) {
  return form(async (fields) => {
    const asking = state.sheet;
    if ((await submit(fields)) && state.sheet === asking) finishSheet();
  }, children);
}

/**
 * @param {{title: string, consequence: string, verb: string}} words
 * @param {() => Promise<boolean>} action
 */
export function askFirst({ title, consequence, verb }, action) {
  openSheet(title, () =>
    sheetForm(action,
      h("p", {}, consequence),
      h("div.actions", {}, button(t("console-cancel"), cancelSheet), submitButton(verb, "danger"))));
}

export function sheet() {
  const title = state.sheet?.title;
  return state.sheet && h("div.backdrop", {},
    h("section.sheet", { role: "dialog", "aria-labelledby": "sheet-title", tabindex: -1 },
      h("header", {},
        h("h2.grow", { id: "sheet-title" }, typeof title === "function" ? title() : title),
        iconButton("close", t("console-close"), cancelSheet)),
      h("div.stack.scroller", {}, state.sheet.body())));
}
