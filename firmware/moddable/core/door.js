/** An ESP32 has about ten sockets in all. */
const MOST_CALLERS = 3;
const PROOF_MS = 5000;
const PAUSE_AFTER_WRONG_MS = 1000;
const UNPROVEN_BYTES = 1024;
const PROVEN_BYTES = 65_536;

/**
 * @typedef {object} DoorPorts
 * @property {() => string} nonce
 * @property {(nonce: string) => string} macOf
 * @property {After} after
 * @property {Log} log
 * @property {(socket: Socket) => Reader} onProven
 *
 * @typedef {object} Caller
 * @property {Socket} socket
 * @property {string} nonce
 * @property {() => void} stopTimer
 * @property {string} [mac] Its proof, while that waits to be checked.
 * @property {Reader} [reader] Who reads it, once it is proven.
 */

/** Lets in the diallers who prove that they know the dial code. */
export class Door {
  #ports;
  /** @type {Caller[]} The unproven, oldest first. */
  #callers = [];
  #pausing = false;

  /** @param {DoorPorts} ports */
  constructor(ports) {
    this.#ports = ports;
  }

  /** @param {Attach} attach */
  answer(attach) {
    const socket = attach({
      mostBytes: () => (caller.reader ? PROVEN_BYTES : UNPROVEN_BYTES),
      onText: (text) => (caller.reader ? caller.reader.onText(text) : this.#read(caller, text)),
      onClose: () => (caller.reader ? caller.reader.onClose() : this.#forget(caller)),
    });
    const stopTimer = this.#ports.after(PROOF_MS, () => this.#turnAway(caller));
    /** @type {Caller} */
    const caller = { socket, nonce: this.#ports.nonce(), stopTimer };
    // The oldest goes, so that idle sockets cannot keep the owner out.
    if (this.#callers.push(caller) > MOST_CALLERS) this.#turnAway(this.#callers[0]);
    socket.send(JSON.stringify({ type: "challenge", nonce: caller.nonce }));
  }

  /**
   * @param {Caller} caller
   * @param {string} text
   */
  #read(caller, text) {
    const frame = parse(text);
    if (frame?.type !== "proof" || caller.mac !== undefined) return;
    caller.mac = typeof frame.mac === "string" ? frame.mac : "";
    this.#check();
  }

  /** During a pause proofs wait and are not refused, so a guesser only delays the right one. */
  #check() {
    while (!this.#pausing) {
      const caller = this.#callers.find(({ mac }) => mac !== undefined);
      if (!caller) return;
      if (same(this.#ports.macOf(caller.nonce), caller.mac ?? "")) {
        this.#forget(caller);
        caller.reader = this.#ports.onProven(caller.socket);
      } else {
        this.#refuse(caller);
      }
    }
  }

  /** @param {Caller} caller */
  #refuse(caller) {
    this.#pausing = true;
    this.#ports.after(PAUSE_AFTER_WRONG_MS, () => {
      this.#pausing = false;
      this.#check();
    });
    this.#ports.log("a dialler has the wrong code");
    caller.socket.send(JSON.stringify({ type: "wrongProof" }));
    this.#turnAway(caller);
  }

  /** @param {Caller} caller */
  #turnAway(caller) {
    this.#forget(caller);
    caller.socket.close();
  }

  /** @param {Caller} caller */
  #forget(caller) {
    caller.stopTimer();
    this.#callers = this.#callers.filter((other) => other !== caller);
  }
}

/** @param {string} text */
function parse(text) {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

/**
 * Takes as long wherever the two differ.
 * @param {string} expected
 * @param {string} given
 */
function same(expected, given) {
  let difference = expected.length ^ given.length;
  for (let at = 0; at < expected.length; at++) difference |= expected.charCodeAt(at) ^ given.charCodeAt(at);
  return difference === 0;
}
