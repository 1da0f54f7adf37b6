// The operator's console.

import { onBack } from "../shared/back.js";
import { language } from "../shared/language.js";
import { keepDraft, restoreDrafts } from "./drafts.js";
import { frame } from "./frame.js";
import { refresh } from "./refresh.js";
import { leadThrough } from "./set-up/wizard.js";
import { cancelSheet, closeSheet } from "./sheet.js";
import { onChange, state } from "./state.js";
import { stopVenue } from "./stop.js";
import { ignoreSecondTaps } from "./taps.js";
import { patch } from "./view.js";
import { dotted, t } from "./words.js";

const root = /** @type {HTMLElement} */ (document.getElementById("console"));

function draw() {
  const title = dotted(state.status?.venue, t("console-stack-chan-console"));
  if (document.title !== title) document.title = title;
  if (document.documentElement.lang !== language()) document.documentElement.lang = language();
  patch(root, frame());
  restoreDrafts();
  queueMicrotask(leadThrough);
  if (!state.token && document.activeElement === document.body) document.getElementById("token")?.focus();
}

addEventListener("keydown", (event) => {
  // Escape also cancels a conversion on a Japanese keyboard.
  if (event.key === "Escape" && !event.isComposing) cancelSheet();
  if (event.altKey && !event.ctrlKey && event.code === "KeyS" && state.token) {
    event.preventDefault();
    stopVenue();
  }
});
addEventListener("input", (event) => keepDraft(/** @type {HTMLInputElement} */ (event.target)));
onBack(closeSheet);
ignoreSecondTaps();
addEventListener("online", () => refresh());
document.addEventListener("visibilitychange", () => document.hidden || refresh({ thorough: true }));

onChange(draw);
draw();
refresh();
