// A conversation's record as people read it, for the timeline and for the transcript.

import { reasonFor } from "./reasons.js";
import { dotted, t, term } from "./words.js";

/** @import {Decision, LogRecord, Participant, Passage, TalkEvent} from "./types.js" */
/** @import {Glossary} from "./words.js" */

/**
 * @typedef {object} Entry
 * @property {number} number
 * @property {number} unixMs
 * @property {"message" | "notice" | "decision" | "aside"} kind
 * @property {string} text
 * @property {string} [reason] Why the host gave this turn, or gave none.
 * @property {Participant} [speaker]
 * @property {Participant[]} [targets]
 * @property {string | null} [venue]
 * @property {string} [remarks]
 * @property {Passage[]} [passages] What the line's model was given of its notes.
 * @property {boolean} [isSpoken]
 * @property {boolean} [isDeleted]
 */

/** @type {Glossary} */
const SIGNATURES = {
  robot: () => t("console-signed-robot"),
  venue: () => t("console-signed-venue"),
  unsigned: () => t("console-unsigned"),
  wrong: () => t("console-signed-wrong"),
};

/** @type {Glossary} */
export const MOVES_MADE = {
  open: () => t("console-moved-open"),
  approve: () => t("console-moved-approve"),
  reject: () => t("console-moved-reject"),
  start: () => t("console-moved-start"),
  complete: () => t("console-moved-complete"),
  revert: () => t("console-moved-revert"),
  fail: () => t("console-moved-fail"),
  resubmit: () => t("console-moved-resubmit"),
  withdraw: () => t("console-moved-withdraw"),
  handoff: () => t("console-moved-handoff"),
  receive: () => t("console-moved-receive"),
};

/** @type {Record<string, (name: string) => string>} */
const DOINGS = {
  joined: (name) => t("console-name-joined", { name }),
  droppedOut: (name) => t("console-name-dropped-out", { name }),
  resumed: (name) => t("console-name-is-back", { name }),
  left: (name) => t("console-name-left", { name }),
  refuse: (name) => t("console-name-passed", { name }),
  failure: (name) => t("console-could-not-answer", { name }),
};

/** @type {Record<string, (name: string) => string>} Why the gateway has ended a turn. */
const ENDINGS = {
  stopped: (name) => t("console-turn-stopped", { name }),
  muted: (name) => t("console-turn-muted", { name }),
  restarted: (name) => t("console-turn-restarted", { name }),
  timeout: (name) => t("console-turn-timeout", { name }),
  safety: (name) => t("console-turn-safety", { name }),
  disconnected: (name) => t("console-turn-disconnected", { name }),
  left: (name) => t("console-turn-left", { name }),
  personSpoke: (name) => t("console-turn-corrected", { name }),
  expired: (name) => t("console-turn-expired", { name }),
};

/**
 * A decision shows as the reason of the line that it led to, or else by itself.
 * @param {LogRecord[]} records
 * @returns {Entry[]}
 */
export function entriesOf(records) {
  /** @type {Map<string | undefined, Decision>} */
  const decisions = new Map();
  const answered = new Set();
  /** @type {Map<string, Passage[]>} */
  const given = new Map();
  for (const record of records) {
    if (record.kind === "decision") decisions.set(record.decision.decisionId, record.decision);
    if (record.kind === "event" && !isMachinery(record.event)) answered.add(record.event.decisionId);
    if (record.kind === "event" && listsPassages(record.event)) {
      given.set(`${record.event.sender.id} ${record.event.content.passagesFor}`, record.event.content.passages);
    }
  }
  return records.flatMap(/** @returns {Entry[]} */ (record) => {
    const when = { number: record.number, unixMs: record.unixMs };
    if (record.kind === "presence") {
      return [{ ...when, kind: "aside", text: doing(record.participant, record.movement) }];
    }
    if (record.kind === "decision") {
      return answered.has(record.decision.decisionId) ? [] : [{ ...when, ...ofDecision(record.decision) }];
    }
    if (isMachinery(record.event)) return [];
    const decision = decisions.get(record.event.decisionId);
    const passages = given.get(`${record.event.sender.id} ${record.event.eventId}`);
    const reason = decision && reasonFor(decision);
    return [{ ...when, ...ofEvent(record.event), venue: record.venue, reason, passages }];
  });
}

/**
 * @param {Participant} who
 * @param {string} code
 */
function doing({ name }, code) {
  return Object.hasOwn(DOINGS, code) ? DOINGS[code](name) : dotted(name, code);
}

/**
 * Bids, receipts and nods, which no reader would miss.
 * @param {TalkEvent} event
 */
function isMachinery(event) {
  const { act, callId, request, decisionId } = event;
  if (listsPassages(event)) return true;
  if (request) return request.move === "receive";
  return Boolean(callId) || ["reaction", "leave"].includes(act) || (!decisionId && act in DOINGS);
}

/**
 * A ghost's note to itself. Any agent can write one, so its shape is checked.
 * @param {TalkEvent} event
 */
function listsPassages({ private: isPrivate, content, sender, targets }) {
  const isPassage = (/** @type {any} */ it) => [it?.source, it?.heading, it?.text].every((x) => typeof x === "string");
  const isForItself = isPrivate && targets.length === 1 && targets[0].id === sender.id;
  return isForItself && Array.isArray(content?.passages) && content.passages.every(isPassage);
}

/** @param {Decision} decision */
function ofDecision(decision) {
  const name = decision.selectedSpeaker?.name;
  const why = decision.phase === "waiting" && decision.visibleUtterance;
  const text = name ? t("console-floor-goes-to", { name }) : why || t("console-no-turn");
  return { kind: /** @type {const} */ ("decision"), text, reason: reasonFor(decision) };
}

/**
 * @param {TalkEvent} event
 * @returns {Omit<Entry, "number" | "unixMs">}
 */
function ofEvent(event) {
  const { sender, request, act } = event;
  if (event.notice) return { kind: "notice", text: wordsOf(event), isDeleted: event.redacted };
  const ending = act === "failure" && !request && event.content?.reason;
  if (Object.hasOwn(ENDINGS, ending)) return { kind: "decision", text: ENDINGS[ending](sender.name) };
  if (!request && act in DOINGS) return { kind: "decision", text: doing(sender, act) };
  const isWritten = event.contentType === "application/json" ||
    (!event.decisionId && (act === "propose" || Boolean(event.messageKind)));
  return {
    kind: "message",
    speaker: request?.by ?? sender,
    targets: event.targets,
    text: wordsOf(event),
    isDeleted: event.redacted,
    isSpoken: !(isWritten || event.private || event.history || event.late),
    remarks: dotted(
      request && `${request.id} ${term(MOVES_MADE, request.move)}`,
      request?.tool,
      event.private && t("console-private"),
      (event.history || event.late) && t("console-too-late"),
      sender.kind === "agent" && !event.redacted && term(SIGNATURES, event.signed ?? "unsigned"),
    ),
  };
}

/**
 * @param {TalkEvent} event
 * @returns {string}
 */
export function wordsOf({ redacted, contentType, content }) {
  if (redacted) return t("console-deleted");
  if (contentType === "audio/ref") return String(content?.transcript ?? t("console-voice-message"));
  if (typeof content === "string") return content;
  return content == null ? "" : JSON.stringify(content);
}
