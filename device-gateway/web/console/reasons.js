// The host's decisions in plain words.

import { dotted, duration, names, t, term } from "./words.js";

/** @import {Decision} from "./types.js" */
/** @import {Glossary} from "./words.js" */

/** @type {Glossary} */
const REASONS = {
  explicitAddress: () => t("console-reason-explicit-address"),
  openQuestion: () => t("console-reason-open-question"),
  roleMatch: () => t("console-reason-role-match"),
  capabilityMatch: () => t("console-reason-capability-match"),
  topicPlan: () => t("console-reason-topic-plan"),
  safetyFallback: () => t("console-reason-safety-fallback"),
  manualOverride: () => t("console-reason-manual-override"),
  longestSilent: () => t("console-reason-longest-silent"),
  timeout: () => t("console-reason-timeout"),
  raisedHand: () => t("console-reason-raised-hand"),
};

/** @type {Glossary} */
const SILENCES = {
  talking: () => t("console-silence-talking"),
  waiting: () => t("console-silence-waiting"),
  resting: () => t("console-silence-resting"),
  paused: () => t("console-silence-paused"),
  ended: () => t("console-silence-ended"),
};

/** @type {Glossary} */
const STALENESS = {
  repetition: () => t("console-reason-repetition"),
  compliments: () => t("console-reason-compliments"),
};

/** @param {Decision} decision */
export function reasonFor(decision) {
  const standIn = decision.standIn && t("console-decided-by-stand-in");
  if (decision.movesOnFrom) return dotted(term(STALENESS, decision.movesOnFrom), decision.topic);
  return dotted(decision.selectedSpeaker ? term(REASONS, decision.reasonCode) : silence(decision), standIn);
}

/** @param {Decision} decision */
function silence({ bidWindowMs, waitMs, targetParticipants, phase, visibleUtterance }) {
  // The host's own words name the cause.
  if (phase === "waiting" && visibleUtterance) return "";
  if (bidWindowMs) return t("console-host-asks-for-bids");
  if (!waitMs) return term(SILENCES, phase);
  const [who, long] = [names(targetParticipants) || t("console-a-person"), duration(waitMs)];
  return t("console-host-waits", { duration: long, who });
}
