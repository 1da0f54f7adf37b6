import { createCipheriv, createHash, randomBytes } from "node:crypto";

const DURATION_MS = 1200;

/** @param {Buffer} bytes */
const unpadded = (bytes) => bytes.toString("base64").replace(/=+$/, "");

/**
 * Encrypts an attachment, in the specification's version 2.
 * @param {Buffer} plain
 */
function encrypt(plain) {
  const key = randomBytes(32);
  // The low half is the counter, which starts at zero so that it cannot overflow.
  const iv = Buffer.concat([randomBytes(8), Buffer.alloc(8)]);
  const cipher = createCipheriv("aes-256-ctr", key, iv);
  const bytes = Buffer.concat([cipher.update(plain), cipher.final()]);
  const file = {
    v: "v2",
    key: { kty: "oct", alg: "A256CTR", key_ops: ["encrypt", "decrypt"], ext: true, k: key.toString("base64url") },
    iv: unpadded(iv),
    hashes: { sha256: unpadded(createHash("sha256").update(bytes).digest()) },
  };
  return { bytes, file };
}

/**
 * Uploads a recording, and returns the content of its voice message.
 * @param {import("matrix-js-sdk").MatrixClient} client
 * @param {string} roomId
 * @param {Buffer} audio
 * @param {string} mimeType
 */
export async function uploadVoice(client, roomId, audio, mimeType) {
  const upload = async (bytes, type) => (await client.uploadContent(bytes, { type })).content_uri;
  const content = {
    msgtype: "m.audio",
    body: "Voice message",
    info: { mimetype: mimeType, duration: DURATION_MS, size: audio.length },
    "org.matrix.msc1767.audio": { duration: DURATION_MS },
    "org.matrix.msc3245.voice": {},
  };
  if (!(await client.getCrypto().isEncryptionEnabledInRoom(roomId))) {
    return { ...content, url: await upload(audio, mimeType) };
  }
  const { bytes, file } = encrypt(audio);
  return { ...content, file: { ...file, url: await upload(bytes, "application/octet-stream") } };
}
