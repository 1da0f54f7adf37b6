// The operator's calls to the gateway. None fails in silence.

import { command, query } from "../shared/api.js";
import { randomHex } from "../shared/random.js";
import { recallDraft, saveDraft } from "./drafts.js";
import { announce, clearNotices, showRefusal } from "./notices.js";
import { refresh } from "./refresh.js";
import { state } from "./state.js";

/**
 * @typedef {object} Options
 * @property {string | ((answer: any) => string | null)} [done] Is announced on success.
 * @property {string} [onceAs]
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
  const news = typeof done === "function" ? done(answer) : done;
  if (news) announce(news);
  await refresh();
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
 * @param {Options["done"]} [done]
 */
export async function steer(conversation, control, done) {
  const body = { command: "control", conversation: conversation.id, ...control };
  // Words whose answer was lost may have been said. Sent again under the same key, they are said only once.
  const words = control.action === "say" ? JSON.stringify(body) : null;
  if (words && words !== recallDraft("unconfirmed")) {
    saveDraft("unconfirmed", words);
    saveDraft("onceAs", randomHex(12));
  }
  const wasDone = await perform(body, { done, onceAs: (words && recallDraft("onceAs")) || undefined });
  if (words && wasDone) saveDraft("unconfirmed", null);
  return wasDone;
}

/**
 * Resolves to `undefined` if it was refused.
 * @param {{query: string} & Record<string, unknown>} body
 */
export function lookUp(body) {
  return query(state.token ?? "", body).catch(showRefusal);
}
