// The operator's console.

import { language } from "../shared/language.js";
import { frame } from "./frame.js";
import { refresh } from "./refresh.js";
import { cancelSheet } from "./sheet.js";
import { onChange, state } from "./state.js";
import { stopVenue } from "./stop.js";
import { patch } from "./view.js";
import { dotted, t } from "./words.js";

const root = /** @type {HTMLElement} */ (document.getElementById("console"));

function draw() {
  const title = dotted(state.status?.venue, t("console-stack-chan-console"));
  if (document.title !== title) document.title = title;
  if (document.documentElement.lang !== language()) document.documentElement.lang = language();
  patch(root, frame());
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
addEventListener("online", () => refresh());
document.addEventListener("visibilitychange", () => document.hidden || refresh({ thorough: true }));

onChange(draw);
draw();
refresh();
