// The page's half of the bytes in docs/robots/bluetooth.md.

export const SERVICE = "6e400001-b5a3-f393-e0a9-e50e24dcca9e";
export const TO_ROBOT = "6e400002-b5a3-f393-e0a9-e50e24dcca9e";
export const FROM_ROBOT = "6e400003-b5a3-f393-e0a9-e50e24dcca9e";
/** Tells our robots from everything else that has this service. */
export const MARK = { companyIdentifier: 0xffff, dataPrefix: Uint8Array.of(0x53, 0x43) };

const VERSION = 1;
/** Every link can write 20 bytes at once, and two go to the piece's head. */
const PIECE_BYTES = 18;
const LAST_PIECE = 0x80;
const STATES = /** @type {const} */ (["idle", "waiting", "taken", "untouched", "refused"]);

/** @typedef {{gateway: string, joinCode: string}} Invitation */

/**
 * @param {number} ticket From 1 to 255. The robot's status repeats it.
 * @param {Invitation} invitation
 */
export function piecesOf(ticket, { gateway, joinCode }) {
  const [address, code] = [gateway, joinCode].map((text) => new TextEncoder().encode(text));
  const rest = [VERSION, address.length, ...address, ...code];
  const pieces = [];
  while (rest.length > 0) {
    const bytes = rest.splice(0, PIECE_BYTES);
    pieces.push(Uint8Array.of(ticket, pieces.length | (rest.length === 0 ? LAST_PIECE : 0), ...bytes));
  }
  return pieces;
}

/**
 * Gives `null` for bytes of another version, or of something else altogether.
 * @param {DataView} value
 */
export function readStatus({ buffer, byteOffset, byteLength }) {
  const bytes = new Uint8Array(buffer, byteOffset, byteLength);
  const [version, ticket, state] = bytes;
  if (version !== VERSION || bytes.length < 4 || state >= STATES.length) return null;
  return { ticket, state: STATES[state], agentId: new TextDecoder().decode(bytes.subarray(3)) };
}
