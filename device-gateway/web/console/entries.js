// A conversation's record as people read it, for the timeline and for the transcript.

import { reasonFor } from "./reasons.js";
import { dotted, t, term } from "./words.js";

/** @import {Decision, LogRecord, Participant, TalkEvent} from "./types.js" */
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
 * @property {boolean} [isSpoken]
 * @property {boolean} [isDeleted]
 */

const DATA_CHARS = 300;

/** @type {Glossary} */
export const MOVES_MADE = {
  open: ["asked", "依頼"],
  approve: ["approved", "承認"],
  reject: ["rejected", "却下"],
  start: ["begun", "着手"],
  complete: ["completed", "完了"],
  revert: ["sent back", "差し戻し"],
  fail: ["failed", "失敗"],
  resubmit: ["resubmitted", "再提出"],
  withdraw: ["withdrawn", "取り下げ"],
  handoff: ["handed on", "引き継ぎ"],
  receive: ["received", "受領"],
};

/** @type {Glossary} */
const DOINGS = {
  joined: [" joined", "が参加しました"],
  droppedOut: [" dropped out", "の接続が切れました"],
  resumed: [" is back", "が戻りました"],
  left: [" left", "が退出しました"],
  refuse: [" passed", "はパスしました"],
  failure: [" could not answer", "は答えられませんでした"],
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
  for (const record of records) {
    if (record.kind === "decision") decisions.set(record.decision.decisionId, record.decision);
    if (record.kind === "event" && !isMachinery(record.event)) answered.add(record.event.decisionId);
  }
  return records.flatMap(/** @returns {Entry[]} */ (record) => {
    const when = { number: record.number, unixMs: record.unixMs };
    if (record.kind === "presence") {
      return [{ ...when, kind: "aside", text: record.participant.name + term(DOINGS, record.movement) }];
    }
    if (record.kind === "decision") {
      return answered.has(record.decision.decisionId) ? [] : [{ ...when, ...ofDecision(record.decision) }];
    }
    if (isMachinery(record.event)) return [];
    const decision = decisions.get(record.event.decisionId);
    return [{ ...when, ...ofEvent(record.event), venue: record.venue, reason: decision && reasonFor(decision) }];
  });
}

/**
 * Bids, receipts and nods, which no reader would miss.
 * @param {TalkEvent} event
 */
function isMachinery({ act, callId, request, decisionId }) {
  if (request) return request.move === "receive";
  return Boolean(callId) || ["reaction", "leave"].includes(act) || (!decisionId && act in DOINGS);
}

/** @param {Decision} decision */
function ofDecision(decision) {
  const name = decision.selectedSpeaker?.name;
  const why = decision.phase === "waiting" && decision.visibleUtterance;
  const text = name ? t(`The floor goes to ${name}`, `${name}の番`) : why || t("No turn", "発言なし");
  return { kind: /** @type {const} */ ("decision"), text, reason: reasonFor(decision) };
}

/**
 * @param {TalkEvent} event
 * @returns {Omit<Entry, "number" | "unixMs">}
 */
function ofEvent(event) {
  const { sender, request, act } = event;
  if (event.notice) return { kind: "notice", text: wordsOf(event), isDeleted: event.redacted };
  if (!request && act in DOINGS) return { kind: "decision", text: sender.name + term(DOINGS, act) };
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
      event.private && t("private", "非公開"),
      (event.history || event.late) && t("came too late to be spoken", "遅れて届き、読み上げなし"),
    ),
  };
}

/**
 * @param {TalkEvent} event
 * @returns {string}
 */
export function wordsOf({ redacted, contentType, content }) {
  if (redacted) return t("(deleted)", "（削除されました）");
  if (contentType === "audio/ref") return String(content?.transcript ?? t("(voice message)", "（ボイスメッセージ）"));
  if (typeof content === "string") return content;
  const data = content == null ? "" : JSON.stringify(content);
  return data.length > DATA_CHARS ? `${data.slice(0, DATA_CHARS)}…` : data;
}
