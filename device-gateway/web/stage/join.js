// The card with the QR code.

import { element, shape } from "../shared/dom.js";
import { qrOutline } from "../shared/qr.js";
import { redraw } from "./text.js";

/**
 * @param {HTMLElement} node
 * @param {import("../shared/feed.js").JoinLink | null} link
 * @param {import("./words.js").Words} words
 */
export function showJoin(node, link, words) {
  node.hidden = !link;
  redraw(node, [link?.url, words.title], () => {
    if (!link) return [];
    const heading = element("h2", {}, words.joinHeadline);
    const hint = element("p", {}, link.isLocal ? words.joinLocal : words.joinHint);
    // In a new tab, since this one may be the venue's voice.
    const attributes = { href: link.url, target: "_blank", rel: "noreferrer" };
    return [element("a", attributes, qrCode(link.qr, words.qrCode), element("div", {}, heading, hint))];
  });
}

/**
 * @param {string[]} rows
 * @param {string} label
 */
function qrCode(rows, label) {
  const { viewBox, d } = qrOutline(rows);
  return shape("svg", { viewBox, role: "img", "aria-label": label }, shape("path", { d }));
}
