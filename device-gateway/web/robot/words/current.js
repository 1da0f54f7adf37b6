// The page's own words, in the visitor's language.

import { chooseLanguage, preferredLanguage } from "../../shared/language.js";
import { ENGLISH } from "./english.js";
import { JAPANESE } from "./japanese.js";

let current = preferredLanguage();

export const language = () => current;
export const words = () => (current === "ja" ? JAPANESE : ENGLISH);

export function switchLanguage() {
  current = current === "ja" ? "en" : "ja";
  chooseLanguage(current);
}
