// Says an error's code, or a cancel's reason, in plain words.

import { t } from "./words.js";

/** @type {[message: () => string, codes: string[]][]} Codes that a visitor need not tell apart share a message. */
const PROBLEMS = [
  [() => t("robot-problem-old-pass"), ["wrongJoinCode"]],
  [() => t("robot-problem-closed"), ["closed"]],
  [() => t("robot-problem-name-blocked"), ["name-blocked"]],
  [() => t("robot-problem-name-taken"), ["name-taken"]],
  [() => t("robot-problem-doubtful"), ["doubtful"]],
  [() => t("robot-problem-no-free-id"), ["noFreeId"]],
  [() => t("robot-problem-revoked"), ["revoked"]],
  [() => t("robot-problem-replaced"), ["replaced"]],
  [() => t("robot-problem-id-taken"), ["wrongSecret"]],
  [() => t("robot-problem-not-approved"), ["notPaired"]],
  [() => t("robot-problem-crowded"), ["gatewayFull", "conversationFull"]],
  [() => t("robot-problem-too-fast"), ["flood", "rateLimited"]],
  [() => t("robot-problem-bad-link"), [
    "helloTimeout", "helloRequired", "tooSlow", "unreachable", "disconnected", "restarted",
  ]],
  [() => t("robot-problem-not-ready"), ["notReady", "unavailable"]],
  [() => t("robot-problem-no-seat"), ["seatRequired", "unknownSeat", "seatTaken"]],
  [() => t("robot-problem-invite-expired"), ["inviteExpired"]],
  [() => t("robot-problem-ended"), ["conversationEnded", "ended"]],
  [() => t("robot-problem-no-conversation"), ["unknownConversation", "notFound"]],
  [() => t("robot-problem-outside"), ["notJoined", "removed", "left"]],
  [() => t("robot-problem-too-late"), ["notYourTurn", "expired", "timeout", "newerDecision", "skipped"]],
  [() => t("robot-problem-person-spoke"), ["personSpoke"]],
  [() => t("robot-problem-stopped"), ["stopped", "paused"]],
  [() => t("robot-problem-muted"), ["notGranted", "muted"]],
  [() => t("robot-problem-nobody"), ["unknownTarget", "privateAcrossVenues", "nobody-called"]],
  [() => t("robot-problem-too-long"), ["frameTooLarge", "eventTooLarge", "question-length"]],
  [() => t("robot-problem-unsafe"), ["unsafe", "safety", "unsafe-question"]],
  [() => t("robot-problem-redacted"), ["redacted"]],
  [() => t("robot-problem-misunderstood"), [
    "badJson", "badFrame", "unknownType", "unsupportedVersion",
    "eventIdReused", "unknownRequest", "wrongMove", "wrongSignature", "badRequest",
  ]],
];

/** @param {string} code */
export function explain(code) {
  const [message] = PROBLEMS.find(([, codes]) => codes.includes(code)) ?? [];
  return message ? message() : t("robot-problem-unknown");
}
