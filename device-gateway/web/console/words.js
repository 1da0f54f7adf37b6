// Wording in the operator's language.

import catalogue from "../../words/console.js";
import { language } from "../shared/language.js";
import { translator } from "../shared/translator.js";

/** @typedef {Record<string, () => string>} Glossary */

export const t = translator(catalogue, language);

/**
 * A code that the glossary lacks is shown as it is.
 * @param {Glossary} glossary
 * @param {string} code
 */
export function term(glossary, code) {
  return Object.hasOwn(glossary, code) ? glossary[code]() : code;
}

/** @param {number} ms */
export function duration(ms) {
  const seconds = Math.max(1, Math.round(ms / 1000));
  const [minutes, hours, days] = [60, 3600, 86_400].map((unit) => Math.floor(seconds / unit));
  if (days > 1) return t("console-days", { days });
  if (hours > 1) return t("console-hours", { hours });
  return minutes > 0 ? t("console-minutes", { minutes }) : t("console-seconds", { seconds });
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
  return named.map(({ name }) => name).join(t("console-list-separator"));
}

/** @param {...(string | false | null | undefined)} facts */
export function dotted(...facts) {
  return facts.filter(Boolean).join(" · ");
}
