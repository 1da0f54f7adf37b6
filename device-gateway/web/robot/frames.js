// The parts of the device protocol that a browser robot reads. docs/protocol.md has the rules.

/** @typedef {import("../shared/face.js").Emotion} Emotion */
/** @typedef {import("../shared/face.js").Reaction} Reaction */
/** @typedef {import("../shared/feed.js").Speaker} Participant */
/** @typedef {import("../shared/feed.js").Scene["phase"]} Phase */
/** @typedef {{currentTopic: string | null, activeParticipants: Participant[]}} Summary */
/** @typedef {{canSpeak: boolean}} Grant */

/**
 * What somebody else said or did.
 * @typedef {object} HeardEvent
 * @property {string} eventId
 * @property {Participant} sender
 * @property {string} act
 * @property {string} contentType
 * @property {any} [content]
 * @property {boolean} [notice]
 */

/**
 * An event of its own.
 * @typedef {object} Draft
 * @property {string} conversationId
 * @property {string} eventId
 * @property {string} [decisionId]
 * @property {"refuse" | "leave"} [act]
 * @property {string} [content]
 * @property {Emotion} [emotion]
 * @property {string[]} [targets]
 */

/**
 * @typedef {object} TurnFrame
 * @property {"turn"} type
 * @property {string} conversationId
 * @property {number} timeoutMs
 * @property {HeardEvent} [replyTo]
 * @property {{decisionId: string, reasonCode: string, answers?: string[]}} decision
 */

/** @typedef {{type: "play", playId: string, text: string, emotion: Emotion, speaker: Participant}} PlayFrame */
/** @typedef {{type: "react", reaction: Reaction, yawDegrees: number}} ReactFrame */
/** @typedef {{type: "met", partners: {displayName: string}[]} | {type: "notMet", reason: string}} MeetingFrame */
/** @typedef {{type: "cancel", reason: string, decisionId?: string, eventId?: string, playId?: string}} CancelFrame */
/** @typedef {{type: "error", code: string, cause?: string, conversationId?: string, eventId?: string}} ErrorFrame */

/**
 * @typedef {TurnFrame | PlayFrame | ReactFrame | CancelFrame | ErrorFrame | MeetingFrame
 *   | {type: "welcome", you: Participant}
 *   | {type: "hush", conversationId: string, muted: boolean, silenced: boolean}
 *   | {type: "pending"}
 *   | {type: "invite", conversationId: string, seat?: string}
 *   | {type: "joined", conversationId: string, phase: Phase, summary: Summary, capabilityGrant: Grant}
 *   | {type: "summary", conversationId: string, phase: Phase, summary: Summary}
 *   | {type: "grant", conversationId: string, capabilityGrant: Grant}
 *   | {type: "event", event: HeardEvent}
 *   | {type: "ack", eventId: string}
 *   | {type: "redact", eventId: string, senderId: string}} GatewayFrame
 */

/** The most characters that the gateway takes from a visitor, in a question or a line. */
export const LONGEST_LINE = 200;

/**
 * As the gateway counts it.
 * @param {string} line
 */
export function lengthOf(line) {
  return [...line.trim()].length;
}

/** @param {string} line */
export function isTooLong(line) {
  return lengthOf(line) > LONGEST_LINE;
}

/**
 * What an event says in words, if anything.
 * @param {HeardEvent} event
 * @returns {string | null}
 */
export function textOf({ act, contentType, content }) {
  if (["reaction", "refuse", "failure", "leave"].includes(act)) return null;
  const text = contentType === "audio/ref" ? content?.transcript : contentType === "text/plain" && content;
  return typeof text === "string" && text.trim() ? text : null;
}
