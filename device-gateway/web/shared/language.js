// The language of the pages' own words.

import { recall, remember } from "./memory.js";

/** @typedef {"ja" | "en"} Language */

let chosen = new URLSearchParams(location.search).get("lang") ?? recall("language");
/** @type {Language | undefined} */
let suggested;

/**
 * `?lang=` comes first, then what was chosen last, then what the page suggests, then the browser's.
 * @returns {Language}
 */
export function language() {
  return (chosen ?? suggested ?? navigator.language).startsWith("ja") ? "ja" : "en";
}

/** @returns {Language} */
export function otherLanguage() {
  return language() === "ja" ? "en" : "ja";
}

/** @param {Language | undefined} suggestion Counts while the reader has chosen none. */
export function suggestLanguage(suggestion) {
  suggested = suggestion;
}

export function switchLanguage() {
  chosen = otherLanguage();
  remember("language", chosen);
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
