// Buttons, fields and the other small parts that the panels are made of.

import { h } from "./view.js";

/** @import {Attributes, View} from "./view.js" */
/** @typedef {keyof typeof ICONS} Icon */
/** @typedef {"good" | "warn" | "bad" | "plain"} Tone */
/** @typedef {{icon?: Icon, look?: "primary" | "danger" | "quiet", disabled?: boolean, label?: string}} ButtonOptions */

const ICONS = {
  check: "M5 12.5l4.5 4.5L19 7.5",
  close: "M6 6l12 12M18 6L6 18",
  delete: "M4 7h16M9 7V4h6v3M6 7l1 13h10l1-13M10 11v5M14 11v5",
  download: "M12 4v11M7 11l5 5 5-5M5 20h14",
  edit: "M4 20l1-4L16.5 4.5l3 3L8 19zM14 7l3 3",
  end: "M6 21V4M6 5h12l-3 4 3 4H6",
  floor: "M9 6a3 3 0 0 1 6 0v5a3 3 0 0 1-6 0zM6 11a6 6 0 0 0 12 0M12 17v4",
  grants: "M12 3l7 3v5c0 5-3 8-7 10-4-2-7-5-7-10V6zM9 12l2 2 4-4",
  muted: "M4 9v6h4l5 4V5L8 9zM17 9l5 6M22 9l-5 6",
  next: "M9 6l6 6-6 6",
  pause: "M8 5v14M16 5v14",
  play: "M7 5l12 7-12 7z",
  plus: "M12 5v14M5 12h14",
  record: "M12 3a9 9 0 1 0 0 18 9 9 0 0 0 0-18zM12 7v5l3 2",
  robots: "M7 5h10a3 3 0 0 1 3 3v8a3 3 0 0 1-3 3H7a3 3 0 0 1-3-3V8a3 3 0 0 1 3-3zM8.5 10v1M15.5 10v1M10 15h4",
  settings: "M4 7h9M17 7h3M4 17h3M11 17h9M15 4v6M9 14v6",
  skip: "M6 5l10 7-10 7zM19 5v14",
  sound: "M4 9v6h4l5 4V5L8 9zM16.5 9a4 4 0 0 1 0 6M19 6a8 8 0 0 1 0 12",
  stop: "M8.3 3h7.4L21 8.3v7.4L15.7 21H8.3L3 15.7V8.3zM8 12h8",
  talk: "M6 4h12a3 3 0 0 1 3 3v6a3 3 0 0 1-3 3h-6l-5 4v-4H6a3 3 0 0 1-3-3V7a3 3 0 0 1 3-3z",
  venue: "M4 10l2-6h12l2 6zM6 10v10h12V10M10 20v-5h4v5",
};

/** @param {Icon} name */
export function icon(name) {
  return h("svg.icon", { viewBox: "0 0 24 24", "aria-hidden": "true" }, h("path", { d: ICONS[name] }));
}

/**
 * Ignores a second tap while the first is under way. `disabled` would do that too, but it drops the focus.
 * @param {Element} control
 * @param {() => unknown} action
 */
async function once(control, action) {
  if (control.matches("[aria-busy], [aria-disabled]")) return;
  const outcome = action();
  if (!(outcome instanceof Promise)) return;
  control.setAttribute("aria-busy", "true");
  await outcome.finally(() => control.removeAttribute("aria-busy"));
}

/**
 * @param {string} name With its classes.
 * @param {Attributes} attributes
 * @param {() => unknown} action
 * @param {...View} children
 */
function pressable(name, attributes, action, ...children) {
  const onclick = (/** @type {{currentTarget: Element}} */ event) => once(event.currentTarget, action);
  return h(name, { type: "button", onclick, ...attributes }, children);
}

/**
 * @param {string} text
 * @param {() => unknown} action
 * @param {ButtonOptions} [options]
 */
export function button(text, action, { icon: name, look, disabled, label } = {}) {
  const attributes = { "data-look": look, "aria-disabled": disabled && "true", "aria-label": label };
  return pressable("button.button", attributes, action, name && icon(name), text);
}

/**
 * @param {Icon} name
 * @param {string} label
 * @param {() => unknown} action
 * @param {{caption?: string, disabled?: boolean, isLit?: boolean, skipsTab?: boolean}} [options]
 */
export function iconButton(name, label, action, { caption, disabled, isLit, skipsTab } = {}) {
  const attributes = {
    "aria-label": label,
    title: label,
    "aria-disabled": disabled && "true",
    "data-lit": isLit,
    tabindex: skipsTab && -1,
  };
  return pressable(`button.button.${caption ? "captioned" : "round"}`, attributes, action, icon(name), caption);
}

/**
 * Shows what the gateway holds, and not what was tapped.
 * @param {string} label
 * @param {boolean} isOn
 * @param {(on: boolean) => unknown} set
 */
export function toggle(label, isOn, set) {
  const attributes = { role: "switch", "aria-checked": String(isOn) };
  return pressable("button.toggle", attributes, () => set(!isOn), h("span.grow", {}, label), h("span.knob"));
}

/**
 * @param {(fields: Record<string, string>, form: HTMLFormElement) => unknown} submit
 * @param {...View} children
 */
export function form(submit, ...children) {
  /** @param {SubmitEvent & {currentTarget: HTMLFormElement}} event */
  function onsubmit(event) {
    event.preventDefault();
    const filled = event.currentTarget;
    const fields = Object.fromEntries([...new FormData(filled)].map(([name, value]) => [name, String(value)]));
    return once(filled, () => submit(fields, filled));
  }
  return h("form.stack", { onsubmit, autocomplete: "off" }, children);
}

/**
 * @param {string} text
 * @param {"primary" | "danger" | "plain"} [look]
 */
export function submitButton(text, look = "primary") {
  return h("button.button", { type: "submit", "data-look": look }, text);
}

/**
 * @param {string} label
 * @param {View} control
 * @param {string | false} [hint]
 */
export function field(label, control, hint) {
  return h("div.field", {}, h("label", {}, h("span", {}, label), control), hint && note(hint));
}

/**
 * @param {Attributes} attributes
 * @param {[value: string, label: string][]} options
 */
export function select(attributes, options) {
  return h("select", attributes, options.map(([value, label]) => h("option", { key: value, value }, label)));
}

/**
 * @param {string} name
 * @param {View} label
 * @param {boolean} [checked]
 */
export function checkbox(name, label, checked = false) {
  return h("label.check", {}, h("input", { type: "checkbox", name, checked }), label);
}

/**
 * @param {string} title
 * @param {View} action
 * @param {...View} children
 */
export function card(title, action, ...children) {
  return h("section.card", { "aria-label": title }, h("header", {}, h("h2", {}, title), action), children);
}

/**
 * @param {string} text
 * @param {Tone} [tone]
 */
export function pill(text, tone = "plain") {
  return h("span.pill", { "data-tone": tone }, text);
}

/** @param {View} text */
export function note(text) {
  return h("p.note", {}, text);
}

/** For what phone keyboards must leave as it is typed. */
export const VERBATIM = { autocapitalize: "none", autocorrect: "off", spellcheck: "false" };
