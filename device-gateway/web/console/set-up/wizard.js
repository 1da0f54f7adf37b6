// The set-up: a sheet that leads through its steps on the first run, and has them all at hand later.

import { button, card, note } from "../controls.js";
import { recallDraft, saveDraft } from "../drafts.js";
import { closeSheet, openSheet } from "../sheet.js";
import { change, state } from "../state.js";
import { h } from "../view.js";
import { t } from "../words.js";
import { forgetOutcomes, outcome, save } from "./attempts.js";
import { matrixStep } from "./matrix-step.js";
import { lookForMinds, mindStep } from "./mind-step.js";
import { moreStep } from "./more-step.js";
import { lookForRobots, robotsStep } from "./robots-step.js";
import { keepVenue, venueStep } from "./venue-step.js";
import { lookForVoices, voiceStep } from "./voice-step.js";

/** @import {Settings, Status} from "../types.js" */

/**
 * @typedef {object} Step
 * @property {() => string} title
 * @property {(settings: Settings, status: Status) => import("../view.js").View} body
 * @property {() => unknown} [enter]
 * @property {() => Promise<boolean>} [keep] What Next does first.
 */

/** @type {Step[]} */
const STEPS = [
  { title: () => t("console-tab-venue"), body: venueStep, keep: keepVenue },
  { title: () => t("console-setup-mind"), body: mindStep, enter: lookForMinds },
  { title: () => t("console-voice"), body: voiceStep, enter: lookForVoices },
  { title: () => t("console-tab-robots"), body: robotsStep, enter: lookForRobots },
  { title: () => "Matrix", body: matrixStep },
  { title: () => t("console-setup-more"), body: moreStep },
];

let current = 0;
let hasLed = false;

/** Opens it on the first run, and where it was open before a reload. Call it after each change. */
export function leadThrough() {
  const { settings, status, sheet } = state;
  if (!settings || !status) return;
  const before = recallDraft("setUpStep");
  const isDue = !hasLed && !sheet && (before !== null || (settings.isFirstRun && status.devices.length === 0));
  hasLed = true;
  if (isDue) open(Number(before));
  else if (before !== null && sheet?.body !== body) saveDraft("setUpStep", null);
}

export function setUpCard() {
  return state.settings && card(t("console-setup"), null,
    note(t("console-setup-card-about")),
    h("div.chips", {}, STEPS.map(({ title }, index) => {
      const label = t("console-setup-step-label", { step: title() });
      return button(title(), () => open(index), { label });
    })));
}

export function settingsBanner() {
  const { problem, awaitsRestart = [] } = state.settings ?? {};
  if (!problem && awaitsRestart.length === 0) return null;
  return h("div.banner.stale", { role: "alert" },
    h("div.grow", {}, problem
      ? [h("strong", {}, t("console-setup-broken")), h("p", {}, problem)]
      : t("console-setup-awaits-restart", { keys: awaitsRestart.join(", ") })));
}

/** @param {number} index */
function open(index) {
  // The first step can change the language.
  openSheet(() => t("console-setup"), body);
  goTo(index);
}

/** @param {number} index */
function goTo(index) {
  current = STEPS[index] ? index : 0;
  saveDraft("setUpStep", String(current));
  forgetOutcomes();
  change({});
  document.querySelector(".sheet .scroller")?.scrollTo(0, 0);
  STEPS[current].enter?.();
}

async function next() {
  if (await (STEPS[current].keep?.() ?? true)) goTo(current + 1);
}

async function finish() {
  if (await save("finish", { action: "finish" }, null)) closeSheet();
}

function body() {
  const { settings, status } = state;
  if (!settings || !status) return null;
  const isLast = current === STEPS.length - 1;
  return [
    h("nav.steps", { "aria-label": t("console-setup-steps") }, STEPS.map(({ title }, index) =>
      h("button", { type: "button", "aria-current": index === current && "step", onclick: () => goTo(index) },
        title()))),
    h("div.stack", { key: current }, STEPS[current].body(settings, status)),
    outcome("finish"),
    h("div.actions.onward", {},
      button(t("console-setup-finish"), finish, { look: isLast ? "primary" : "quiet" }),
      !isLast && button(t("console-setup-next"), next, { look: "primary" })),
  ];
}
