// The card with the QR code.

import { element, shape } from "../shared/dom.js";
import { language } from "../shared/language.js";
import { qrOutline } from "../shared/qr.js";
import { redraw } from "./text.js";
import { t } from "./words.js";

/**
 * @param {HTMLElement} node
 * @param {import("../shared/feed.js").Scene | null} scene
 */
export function showJoin(node, scene) {
  const link = scene?.conversation && scene.phase !== "ended" ? scene.join : null;
  node.hidden = !link;
  redraw(node, [link?.url, scene?.hasSeats, language()], () => {
    if (!link) return [];
    const heading = element("h2", {}, t("stage-join-headline"));
    const offer = scene?.hasSeats ? t("stage-join-to-ask") : t("stage-join-hint");
    const hint = element("p", {}, link.isLocal ? t("stage-join-local") : offer);
    // In a new tab, since this one may be the venue's voice.
    const attributes = { href: link.url, target: "_blank", rel: "noreferrer" };
    return [element("a", attributes, qrCode(link.qr, t("stage-qr-code")), element("div", {}, heading, hint))];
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
