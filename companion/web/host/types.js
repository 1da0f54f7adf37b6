// What the core takes and gives. companion/src/calls.rs has the other side.

/** @import { HeardEvent, Participant, TurnFrame } from "../../../device-gateway/web/robot/frames.js" */

/**
 * @typedef {object} Decision
 * @property {string} decisionId
 * @property {string} reasonCode
 * @property {Participant} [selectedSpeaker]
 */

/**
 * @typedef {{number: number, unixMs: number} & (
 *   {kind: "event", event: HeardEvent & {decisionId?: string, private?: boolean}} |
 *   {kind: "decision", decision: Decision} |
 *   {kind: "presence", participant: Participant, movement: "joined" | "droppedOut" | "resumed" | "left"})} Entry
 */

/**
 * @typedef {object} Status
 * @property {"talking" | "waiting" | "resting" | "paused" | "ended"} phase
 * @property {string | null} topic
 * @property {{participant: Participant, state: string, isMuted: boolean, isThinking: boolean}[]} agents
 */

/** @typedef {"needsCode" | "wrongCode" | "takenOver" | "sameId" | "badHello" | "flood"} Parting */

/**
 * @typedef {object} Outcome
 * @property {Entry[]} records
 * @property {object | null} kept
 * @property {{link: number, text: string, answerWithin: number | null}[]} frames
 * @property {{link: number, robot: Participant, hasOwnGhost: boolean}[]} greeted
 * @property {{link: number, why: Parting}[]} hangUps
 * @property {{agent: string, turn: TurnFrame}[]} turns
 * @property {string | null} refusal
 * @property {Status} status
 * @property {number | null} wakeAt
 */

/** @typedef {{url: string, code: string, robot?: Participant, hasOwnGhost?: boolean}} Contact */

export {};
