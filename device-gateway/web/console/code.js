// A link, to copy or to scan.

import { qrOutline } from "../shared/qr.js";
import { note } from "./controls.js";
import { openSheet } from "./sheet.js";
import { h } from "./view.js";
import { t } from "./words.js";

/** @import {Link} from "./types.js" */

/**
 * A field to copy from, since a page on plain http has no clipboard.
 * @param {string} label
 * @param {Link} link
 */
export function address(label, { url }) {
  const onfocus = (/** @type {{target: HTMLInputElement}} */ event) => event.target.select();
  return h("input.code", { readonly: true, value: url, "aria-label": label, onfocus });
}

/**
 * @param {string} title
 * @param {() => Link | null | undefined} present Asked at each refresh, since a link can be renewed or revoked.
 * @param {string} about
 */
export function showCode(title, present, about) {
  openSheet(title, () => {
    const link = present();
    if (!link) return h("p.advice", {}, t("console-link-is-dead"));
    const { viewBox, d } = qrOutline(link.qr);
    return [
      note(about),
      h("svg.qr", { viewBox, role: "img", "aria-label": t("console-qr-code") }, h("path", { d })),
      address(t("console-link"), link),
    ];
  });
}
