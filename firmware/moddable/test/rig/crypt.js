import assert from "node:assert/strict";
import { createECDH, createHash, randomBytes } from "node:crypto";

const ORDER = 0xffffffff00000000ffffffffffffffffbce6faada7179e84f3b9cac2fc632551n;

const toBuffer = (bytes) => new Uint8Array(bytes).buffer;
const toNumber = (bytes) => BigInt(`0x${Buffer.from(bytes).toString("hex")}`);
const toBytes = (number) => Buffer.from(number.toString(16).padStart(64, "0"), "hex");

class Digest {
  #hash;

  constructor(name) {
    this.#hash = createHash(name);
  }

  write(bytes) {
    this.#hash.update(bytes);
  }

  close() {
    return toBuffer(this.#hash.digest());
  }
}

class Curve {
  n = ORDER;

  constructor(name) {
    assert.equal(name, "secp256r1");
  }

  dh(key) {
    const pair = createECDH("prime256v1");
    pair.setPrivateKey(Buffer.from(key));
    return toBuffer(pair.getPublicKey());
  }
}

/** Moddable's takes the hash, which Node's does not, so this does the sum itself. */
class Ecdsa {
  k;

  constructor(key, curve) {
    Object.assign(this, { key, curve });
  }

  sign(hash) {
    const r = toNumber(this.curve.dh(toBytes(this.k)).slice(1, 33));
    const s = ((toNumber(hash) + this.key * r) * inverse(this.k)) % ORDER;
    return toBuffer(Buffer.concat([toBytes(r), toBytes(s)]));
  }
}

/** By Fermat's little theorem. */
function inverse(number) {
  let result = 1n;
  for (const bit of (ORDER - 2n).toString(2)) result = (result * result * (bit === "1" ? number : 1n)) % ORDER;
  return result;
}

/** Moddable's modules, over Node's. */
export const CRYPT = {
  crypt: { Digest },
  curve: Curve,
  ecdsa: Ecdsa,
  rng: { get: (count) => toBuffer(randomBytes(count)) },
};
