// The set-up's calls. What has become of each is shown beside its button, until the next try.

import { ApiError, setUp } from "../../shared/api.js";
import { refresh } from "../refresh.js";
import { change, state } from "../state.js";
import { h } from "../view.js";
import { t } from "../words.js";

/** A large model may take minutes to load. */
const PATIENCE_MS = 600_000;

/** @type {Map<string, {tone: "plain" | "good" | "bad", text: string}>} */
const outcomes = new Map();

/**
 * Resolves to the gateway's answer, or to `undefined` if it failed.
 * @param {string} place Where its outcome is shown.
 * @param {{action: string} & Record<string, unknown>} body
 * @param {(answer: any) => string | null} [describe]
 */
export async function attempt(place, body, describe = () => null) {
  tell(place, "plain", t("console-setup-working"));
  try {
    const answer = await setUp(state.token ?? "", body, { timeoutMs: PATIENCE_MS });
    tell(place, "good", describe(answer));
    return answer;
  } catch (error) {
    if (!(error instanceof ApiError)) throw error;
    tell(place, "bad", error.code === "unreachable" ? t("console-refusal-unreachable") : error.message);
    return undefined;
  }
}

/**
 * Resolves, once the page shows the new settings, to whether they were changed.
 * @param {string} place
 * @param {{action: string} & Record<string, unknown>} body
 * @param {string | null} [done]
 */
export async function save(place, body, done = t("console-saved")) {
  const settings = await attempt(place, body, () => done);
  if (!settings) return false;
  change({ settings });
  await refresh();
  return true;
}

/**
 * @param {string} place
 * @param {"plain" | "good" | "bad"} tone
 * @param {string | null} text
 */
export function tell(place, tone, text) {
  if (text) outcomes.set(place, { tone, text });
  else outcomes.delete(place);
  change({});
}

/** @param {string} place */
export function outcome(place) {
  const now = outcomes.get(place);
  return h("p.outcome", { role: "status", "data-tone": now?.tone }, now?.text);
}

export function forgetOutcomes() {
  outcomes.clear();
}

/** @param {number} ms */
export function seconds(ms) {
  return (ms / 1000).toFixed(1);
}
