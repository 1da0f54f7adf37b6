import { hex, utf8 } from "../core/bytes.js";
import { hmac } from "./digests.js";
import { kept } from "./stored.js";
import { random } from "./system.js";

/** Without those that are misread for each other. */
const LETTERS = "abcdefghjkmnpqrstuvwxyz23456789";
const LENGTH = 12;
const SHORTEST = 8;

/**
 * The code without hyphens and spaces, or nothing if the owner's is too short.
 * @param {Settings} settings
 */
export function dialCode(settings) {
  const typed = String(settings.dialCode || kept("dialCode", () => random(LETTERS, LENGTH)));
  const code = typed.toLowerCase().replace(/[- ]/g, "");
  return [...code].length < SHORTEST ? undefined : code;
}

/** @param {string} code */
export const grouped = (code) => code.replace(/.{4}(?=.)/gu, "$&-");

/**
 * @param {string} code
 * @param {string} nonce
 */
export const proof = (code, nonce) => hex(hmac(utf8(code), utf8(`stackchan-dial ${nonce}`)));
