// Wording in the operator's language. Both languages stand side by side where they are used, so none can be missed.

import { state } from "./state.js";

/** @typedef {Record<string, [english: string, japanese: string]>} Glossary */

/**
 * @param {string} english
 * @param {string} japanese
 */
export function t(english, japanese) {
  return state.language === "ja" ? japanese : english;
}

/**
 * A code that the glossary lacks is shown as it is.
 * @param {Glossary} glossary
 * @param {string} code
 */
export function term(glossary, code) {
  return Object.hasOwn(glossary, code) ? t(...glossary[code]) : code;
}

/** @param {number} ms */
export function duration(ms) {
  const seconds = Math.max(1, Math.round(ms / 1000));
  const [minutes, hours, days] = [60, 3600, 86_400].map((unit) => Math.floor(seconds / unit));
  if (days > 1) return t(`${days} days`, `${days}日`);
  if (hours > 1) return t(`${hours} h`, `${hours}時間`);
  return minutes > 0 ? t(`${minutes}\u00a0min`, `${minutes}分`) : t(`${seconds} s`, `${seconds}秒`);
}

/** @param {number} unixMs */
export function clock(unixMs) {
  return new Date(unixMs).toTimeString().slice(0, "00:00:00".length);
}

/** @param {number} unixMs */
export function day(unixMs) {
  const date = new Date(unixMs);
  return [date.getFullYear(), date.getMonth() + 1, date.getDate()].map((n) => String(n).padStart(2, "0")).join("-");
}

/** @param {{name: string}[]} named */
export function names(named) {
  return named.map(({ name }) => name).join(t(", ", "、"));
}

/** @param {...(string | false | null | undefined)} facts */
export function dotted(...facts) {
  return facts.filter(Boolean).join(" · ");
}
