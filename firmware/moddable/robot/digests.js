import Modules from "modules";

const BLOCK_BYTES = 64;

/** @param {Uint8Array[]} parts */
export function sha256(...parts) {
  const digest = new (Modules.importNow("crypt").Digest)("SHA256");
  for (const part of parts) digest.write(part);
  return new Uint8Array(digest.close());
}

/**
 * HMAC-SHA256. The SDK's `hmac` is only in hosts that have TLS, while every WebSocket server needs `Digest`.
 * @param {Uint8Array} key
 * @param {Uint8Array[]} parts
 */
export function hmac(key, ...parts) {
  const block = new Uint8Array(BLOCK_BYTES);
  block.set(key.length > BLOCK_BYTES ? sha256(key) : key);
  const inner = block.map((byte) => byte ^ 0x36);
  const outer = block.map((byte) => byte ^ 0x5c);
  return sha256(outer, sha256(inner, ...parts));
}
