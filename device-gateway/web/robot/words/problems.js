// Says an error's code, or a cancel's reason, in plain words.

import { words } from "./current.js";

/** @typedef {keyof typeof import("./english.js").ENGLISH.problems} Problem */

/** @type {Record<Problem, string[]>} Codes that a visitor need not tell apart share a message. */
export const CODES = {
  oldPass: ["wrongJoinCode"],
  noFreeId: ["noFreeId"],
  revoked: ["revoked"],
  replaced: ["replaced"],
  idTaken: ["wrongSecret"],
  notApproved: ["notPaired"],
  crowded: ["gatewayFull", "conversationFull"],
  tooFast: ["flood", "rateLimited"],
  badLink: ["helloTimeout", "helloRequired", "tooSlow", "unreachable", "disconnected", "restarted"],
  notReady: ["notReady", "unavailable"],
  noSeat: ["seatRequired", "unknownSeat", "seatTaken"],
  inviteExpired: ["inviteExpired"],
  ended: ["conversationEnded", "ended"],
  noConversation: ["unknownConversation", "notFound"],
  outside: ["notJoined", "removed", "left"],
  tooLate: ["notYourTurn", "expired", "timeout", "newerDecision", "skipped"],
  personSpoke: ["personSpoke"],
  stopped: ["stopped"],
  muted: ["notGranted", "muted"],
  nobody: ["unknownTarget", "privateAcrossVenues"],
  tooLong: ["frameTooLarge", "eventTooLarge"],
  unsafe: ["unsafe", "safety"],
  redacted: ["redacted"],
  misunderstood: [
    ...["badJson", "badFrame", "unknownType", "unsupportedVersion"],
    ...["eventIdReused", "unknownRequest", "wrongMove", "badRequest"],
  ],
  unknown: [],
};

/** @param {string} code */
export function explain(code) {
  const problems = /** @type {Problem[]} */ (Object.keys(CODES));
  return words().problems[problems.find((problem) => CODES[problem].includes(code)) ?? "unknown"];
}
