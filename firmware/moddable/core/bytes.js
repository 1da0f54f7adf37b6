const BASE64URL = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-_";

/** @param {string} text */
export const utf8 = (text) => new Uint8Array(ArrayBuffer.fromString(text));

/** @param {Uint8Array} bytes */
export const hex = (bytes) => Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");

/** @param {string} digits */
export const fromHex = (digits) => Uint8Array.from(digits.match(/../g) ?? [], (pair) => parseInt(pair, 16));

/**
 * Without padding. The SDK's own encoder has moved between versions.
 * @param {Uint8Array} bytes
 */
export function base64url(bytes) {
  let text = "";
  for (let at = 0; at < bytes.length; at += 3) {
    const bits = (bytes[at] << 16) | (bytes[at + 1] << 8) | bytes[at + 2];
    text += [18, 12, 6, 0].map((shift) => BASE64URL[(bits >> shift) & 63]).join("");
  }
  return text.slice(0, Math.ceil((4 * bytes.length) / 3));
}
