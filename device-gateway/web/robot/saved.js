// What lets a robot carry on after a reload.

import { recall, remember } from "../shared/memory.js";

/**
 * @typedef {object} Profile
 * @property {"browserSimulator" | "phoneCompanion"} kind
 * @property {string} name
 * @property {boolean} mayWait Its owner knows that with no good pass it must wait for the operator.
 * @property {string} [agentId] Once the gateway has welcomed it.
 */

/**
 * @typedef {object} Saved
 * @property {Profile} profile There only while the phone is a robot.
 * @property {string} name
 * @property {string} secret
 * @property {string} visitorKey
 * @property {string} lastId The id that it last had with the pass.
 * @property {boolean} isAsking The page shows the question, and not the welcome.
 * @property {{text: string, to: string | null}} box What is typed for the next question, and for whom.
 * @property {import("./exchange.js").Kept} exchange
 * @property {string} ownId For joining with no pass. It outlasts leaving, and so does the operator's approval.
 * @property {import("./frames.js").Draft[]} unanswered
 * @property {{text: string, waiting: string | null}} typed
 */

/**
 * @template {keyof Saved} K
 * @param {K} key
 * @returns {Saved[K] | null}
 */
export function load(key) {
  try {
    return JSON.parse(recall(`robot.${key}`) ?? "null");
  } catch {
    return null;
  }
}

/**
 * @template {keyof Saved} K
 * @param {K} key
 * @param {Saved[K] | null} value
 */
export function save(key, value) {
  remember(`robot.${key}`, value === null ? null : JSON.stringify(value));
}
