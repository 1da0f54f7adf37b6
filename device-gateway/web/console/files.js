// Filling a text box from a file, however that was saved.

import { keepDraft } from "./drafts.js";
import { complain } from "./notices.js";
import { h } from "./view.js";
import { t } from "./words.js";

const MOST_BYTES = 1024 * 1024;

/** @param {string} boxId */
export function fileButton(boxId) {
  /** @param {{target: HTMLInputElement}} event */
  async function onchange({ target }) {
    const file = target.files?.[0];
    if (!file) return;
    const bytes = file.size <= MOST_BYTES && (await file.arrayBuffer().catch(() => null));
    if (bytes) fillIn(boxId, decode(new Uint8Array(bytes)));
    else complain(t("console-file-unreadable"));
    // Otherwise the same file, once corrected, would not count as a change.
    target.value = "";
  }
  return h("label.button", { "data-look": "quiet" },
    h("input.unseen", { type: "file", onchange }),
    t("console-open-a-file"));
}

/**
 * @param {string} boxId
 * @param {string} text
 */
export function fillIn(boxId, text) {
  const box = document.getElementById(boxId);
  if (!(box instanceof HTMLTextAreaElement)) return;
  box.value = text;
  keepDraft(box);
}

/**
 * Editors on Windows also save as UTF-16 and Shift_JIS.
 * @param {Uint8Array} bytes
 */
function decode(bytes) {
  const encoding = { 0xff: "utf-16le", 0xfe: "utf-16be" }[bytes[0]] ?? "utf-8";
  try {
    return new TextDecoder(encoding, { fatal: true }).decode(bytes);
  } catch {
    return new TextDecoder("shift_jis").decode(bytes);
  }
}
