// Brings the page in line with a description of it. Elements that stay are kept, and with them focus, scrolling and
// half-typed text. A string only ever becomes a text node.

import { element, shape } from "../shared/dom.js";

/**
 * @typedef {import("../shared/dom.js").Attributes} Attributes
 * @typedef {{tag: string, attributes: Attributes, children: View[]}} Tag
 * @typedef {Tag | string | null | undefined | false | Views} View
 * @typedef {View[]} Views
 * @typedef {{key: string, view: Tag | string}} Slot
 */

const SHAPES = new Set(["svg", "path", "rect", "circle"]);

/** @type {WeakMap<Node, Slot>} */
const shown = new WeakMap();

/**
 * Describes an element. `key` tells the items of a list apart, and `value` is set only when it changes.
 * @param {string} name A tag and its classes, such as "p.note".
 * @param {Attributes} [attributes]
 * @param {...View} children
 * @returns {Tag}
 */
export function h(name, attributes = {}, ...children) {
  const [tag, ...classes] = name.split(".");
  return { tag, attributes: { class: classes.join(" ") || null, ...attributes }, children };
}

/**
 * @param {Element} parent
 * @param {View[]} views
 */
export function patch(parent, views) {
  const slots = flatten(views, "");
  const keys = new Set(slots.map(({ key }) => key));
  /** @type {Map<string, ChildNode>} */
  const kept = new Map();
  for (const node of [...parent.childNodes]) {
    const key = shown.get(node)?.key;
    if (key && keys.has(key) && !kept.has(key)) kept.set(key, node);
    else node.remove();
  }

  let next = parent.firstChild;
  for (const slot of slots) {
    const old = kept.get(slot.key);
    const node = old ?? create(slot.view);
    kept.delete(slot.key);
    update(node, slot);
    // Moving an element would blur it, so the others move around the one with focus.
    if (node === next || old?.contains(document.activeElement)) next = node.nextSibling;
    else parent.insertBefore(node, next);
  }
}

/**
 * What has no key is known by its place, which an absent sibling does not shift.
 * @param {View[]} views
 * @param {string} path
 * @returns {Slot[]}
 */
function flatten(views, path) {
  return views.flatMap((view, index) => {
    if (!view) return [];
    if (Array.isArray(view)) return flatten(view, `${path}${index}.`);
    const name = typeof view === "string" ? index : `${view.tag} ${view.attributes.key ?? index}`;
    return [{ key: `${path}${name}`, view }];
  });
}

/** @param {Tag | string} view */
function create(view) {
  if (typeof view === "string") return document.createTextNode(view);
  const tag = /** @type {any} */ (view.tag);
  return /** @type {Element} */ (SHAPES.has(tag) ? shape(tag) : element(tag));
}

/**
 * @param {Node} node
 * @param {Slot} slot
 */
function update(node, slot) {
  const [old, view] = [shown.get(node)?.view, slot.view];
  shown.set(node, slot);
  if (typeof view === "string") {
    if (view !== old) node.nodeValue = view;
    return;
  }
  const target = /** @type {HTMLElement} */ (node);
  // A select needs its options before its value.
  patch(target, view.children);
  const before = typeof old === "object" ? old.attributes : {};
  for (const name of Object.keys({ ...before, ...view.attributes })) {
    const value = view.attributes[name];
    if (name === "key" || value === before[name]) continue;
    if (name.startsWith("on") || name === "value") Reflect.set(target, name, value ?? null);
    else if (name.startsWith("--")) target.style.setProperty(name, String(value));
    else if (value === false || value == null) target.removeAttribute(name);
    else target.setAttribute(name, value === true ? "" : String(value));
  }
}
