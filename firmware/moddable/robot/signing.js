import Modules from "modules";

import { base64url, fromHex, hex, utf8 } from "../core/bytes.js";
import { hmac, sha256 } from "./digests.js";
import { kept } from "./stored.js";
import { randomHex } from "./system.js";

const NEEDED = ["crypt", "curve", "ecdsa", "rng"];

/** Signs the robot's lines with a P-256 key that it keeps. */
export default class Signer {
  #agentId;
  #curve;
  #key;

  /**
   * Throws if the firmware cannot sign.
   * @param {string} agentId
   */
  constructor(agentId) {
    const missing = NEEDED.filter((name) => !Modules.has(name));
    if (missing.length) throw new Error(`the firmware lacks ${missing.join(", ")}`);
    this.#agentId = agentId;
    this.#curve = new (Modules.importNow("curve"))("secp256r1");
    this.#key = fromHex(kept("signingKey", () => hex(this.#newKey())));
    const point = new Uint8Array(this.#curve.dh(this.#key.buffer));
    /** @type {PublicKey} */
    this.publicKey = { kty: "EC", crv: "P-256", x: base64url(point.slice(1, 33)), y: base64url(point.slice(33)) };
  }

  /**
   * A detached compact JWS.
   * @param {Draft} event
   */
  sign({ conversationId, eventId, act, content }) {
    const header = {
      alg: "ES256",
      typ: "stackchan-event",
      jwk: this.publicKey,
      conversationId,
      agentId: this.#agentId,
    };
    // All are strings, so keys in order are all that RFC 8785 asks beyond `JSON.stringify`.
    const payload = { act, content, contentType: "text/plain", eventId };
    const [head, body] = [header, payload].map((part) => base64url(utf8(JSON.stringify(part))));
    const hash = sha256(utf8(`${head}.${body}`));
    const ecdsa = new (Modules.importNow("ecdsa"))(toNumber(this.#key), this.#curve);
    ecdsa.k = nonce(this.#key, hash, this.#curve.n);
    return `${head}..${base64url(new Uint8Array(ecdsa.sign(hash.buffer)))}`;
  }

  /** `rng` is RC4 with a 16-byte seed, so it is not trusted alone. */
  #newKey() {
    for (;;) {
      const key = sha256(new Uint8Array(Modules.importNow("rng").get(32)), utf8(randomHex(64)));
      if (isScalar(toNumber(key), this.#curve.n)) return key;
    }
  }
}

/**
 * ECDSA's `k` by RFC 6979. The SDK would take it from RC4, whose bias can give away the key over many signatures.
 * @param {Uint8Array} key
 * @param {Uint8Array} hash
 * @param {bigint} order
 */
function nonce(key, hash, order) {
  const reduced = fromHex((toNumber(hash) % order).toString(16).padStart(64, "0"));
  let [k, v] = [new Uint8Array(32), new Uint8Array(32).fill(1)];
  /** @param {Uint8Array[]} parts */
  const stir = (...parts) => {
    k = hmac(k, v, ...parts);
    v = hmac(k, v);
  };
  stir(Uint8Array.of(0), key, reduced);
  stir(Uint8Array.of(1), key, reduced);
  for (;;) {
    v = hmac(k, v);
    if (isScalar(toNumber(v), order)) return toNumber(v);
    stir(Uint8Array.of(0));
  }
}

/** @param {Uint8Array} bytes */
const toNumber = (bytes) => BigInt(`0x${hex(bytes)}`);

/** @type {(number: bigint, order: bigint) => boolean} */
const isScalar = (number, order) => number > 0n && number < order;
