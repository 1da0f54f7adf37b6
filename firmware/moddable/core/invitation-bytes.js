// The robot's half of the bytes in docs/robots/bluetooth.md.

const VERSION = 1;
const MARK = [0x53, 0x43];
/** A scan response has 31 bytes, and two go to the field's length and type. */
const NAME_BYTES = 29;
const LAST_PIECE = 0x80;
const INVITATION_BYTES = 512;
const CODE_BYTES = 256;

/** @type {InvitationState[]} */
const STATES = ["idle", "waiting", "taken", "untouched", "refused"];

/** The host must fit the balloon and read as what it is, so `user@host` and other scripts are out. */
const GATEWAY = /^wss?:\/\/([\w.:[\]-]{1,64})(\/[!-~]*)?$/;

/**
 * What the robot advertises.
 * @param {Card} card
 */
export function shortCard({ displayName, capabilities }) {
  let name = "";
  for (const character of displayName) {
    if (toUtf8(name + character).length > NAME_BYTES) break;
    name += character;
  }
  const abilities = (capabilities.shell ? 1 : 0) | (capabilities.ghost ? 2 : 0);
  return { name, isCut: name !== displayName, data: [...MARK, VERSION, abilities] };
}

/**
 * @param {InvitationStatus} status
 * @param {string} agentId
 */
export function statusBytes({ ticket, state }, agentId) {
  return Uint8Array.from([VERSION, ticket, STATES.indexOf(state), ...toUtf8(agentId)]);
}

/** Puts an invitation together from its pieces. */
export class Pieces {
  #ticket = 0;
  #next = 0;
  /** @type {number[]} */
  #bytes = [];

  /**
   * @param {Uint8Array} piece
   * @returns {Arrival | undefined} Nothing until it is whole, or cannot become so.
   */
  add(piece) {
    const [ticket, place] = piece;
    if (piece.length < 2 || ticket === 0) return undefined;
    const index = place & ~LAST_PIECE;
    if (index === 0) this.#begin(ticket);
    if (ticket !== this.#ticket) return undefined;

    const fits = index === this.#next++ && this.#bytes.length + piece.length - 2 <= INVITATION_BYTES;
    if (fits) for (const byte of piece.subarray(2)) this.#bytes.push(byte);
    if (fits && place < LAST_PIECE) return undefined;
    const invitation = fits ? read(this.#bytes) : undefined;
    this.clear();
    return { ticket, invitation };
  }

  clear() {
    this.#begin(0);
  }

  /** @param {number} ticket */
  #begin(ticket) {
    this.#ticket = ticket;
    this.#next = 0;
    this.#bytes = [];
  }
}

/**
 * @param {number[]} bytes
 * @returns {Arrival["invitation"]}
 */
function read(bytes) {
  const [version, gatewayBytes] = bytes;
  const codeAt = 2 + gatewayBytes;
  if (version !== VERSION || codeAt > bytes.length || bytes.length - codeAt > CODE_BYTES) return undefined;
  const gateway = fromUtf8(bytes.slice(2, codeAt)) ?? "";
  const joinCode = fromUtf8(bytes.slice(codeAt));
  const host = GATEWAY.exec(gateway)?.[1];
  return host && joinCode !== undefined ? { gateway, joinCode, host } : undefined;
}

/**
 * The language's own way to UTF-8, since a host need not have `TextEncoder`.
 * @param {string} text
 */
function toUtf8(text) {
  const units = encodeURIComponent(text).match(/%..|./g) ?? [];
  return units.map((unit) => (unit.length > 1 ? parseInt(unit.slice(1), 16) : unit.charCodeAt(0)));
}

/**
 * @param {number[]} bytes
 * @returns {string | undefined} Nothing if they are not UTF-8, or hold a zero, which ends a string in C.
 */
function fromUtf8(bytes) {
  if (bytes.includes(0)) return undefined;
  try {
    return decodeURIComponent(bytes.map((byte) => `%${byte.toString(16).padStart(2, "0")}`).join(""));
  } catch {
    return undefined;
  }
}
