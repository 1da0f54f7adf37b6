// The operator's calls to the gateway. None fails in silence.

import { command, query } from "../shared/api.js";
import { announce, clearNotices, showRefusal } from "./notices.js";
import { refresh } from "./refresh.js";
import { state } from "./state.js";

/**
 * @typedef {object} Options
 * @property {string | ((answer: any) => string)} [done] Is announced on success.
 * @property {(answer: any) => unknown} [onAnswer]
 * @property {number} [timeoutMs]
 */

/**
 * Resolves, once the page shows the outcome, to whether it was carried out.
 * @param {{command: string} & Record<string, unknown>} body
 * @param {Options} [options]
 */
export async function perform(body, { done, onAnswer, ...options } = {}) {
  clearNotices();
  let answer;
  try {
    answer = await command(state.token ?? "", body, options);
  } catch (error) {
    showRefusal(error);
    return false;
  }
  onAnswer?.(answer);
  if (done) announce(typeof done === "string" ? done : done(answer));
  await refresh({ thorough: body.command === "setStage" });
  return true;
}

/**
 * Whether turns, the topic and requests are this venue's to decide.
 * @param {import("./types.js").Conversation} talk
 */
export function canSteer({ hosting, phase }) {
  return hosting === "home" && phase !== "ended";
}

/**
 * @param {{id: string}} conversation
 * @param {{action: string} & Record<string, unknown>} control
 * @param {string} [done]
 */
export function steer(conversation, control, done) {
  return perform({ command: "control", conversation: conversation.id, ...control }, { done });
}

/**
 * Resolves to `undefined` if it was refused.
 * @param {{query: string} & Record<string, unknown>} body
 */
export function lookUp(body) {
  return query(state.token ?? "", body).catch(showRefusal);
}
