// The language of the pages' own words.

import { recall, remember } from "./memory.js";

/** @typedef {"ja" | "en"} Language */

/**
 * `?lang=` comes first, then what was chosen last, then `fallback`, then the browser's.
 * @param {Language} [fallback]
 * @returns {Language}
 */
export function preferredLanguage(fallback) {
  const wanted = new URLSearchParams(location.search).get("lang") ?? recall("language") ?? fallback;
  return (wanted ?? navigator.language).startsWith("ja") ? "ja" : "en";
}

/** @param {Language} language */
export function chooseLanguage(language) {
  remember("language", language);
  const url = new URL(location.href);
  url.searchParams.delete("lang");
  history.replaceState(null, "", url);
}

/**
 * @param {string} text
 * @returns {Language}
 */
export function languageOf(text) {
  return /[\p{Script=Hiragana}\p{Script=Katakana}\p{Script=Han}]/u.test(text) ? "ja" : "en";
}
