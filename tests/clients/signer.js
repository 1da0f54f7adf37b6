// Signs and verifies events by docs/reference/signatures.md, with libraries that are not the gateway's.
//   node signer.js sign AGENT < draft    prints {publicKey, event}, with a new key
//   node signer.js verify < event        prints the header of its venue's signature, or fails

import { json } from "node:stream/consumers";
import { fileURLToPath } from "node:url";

import canonicalize from "canonicalize";
import { CompactSign, EmbeddedJWK, compactVerify, exportJWK, generateKeyPair } from "jose";

const payloadOf = ({ act = "inform", content, contentType = "text/plain", eventId }, more = {}) =>
  Buffer.from(canonicalize({ act, content, contentType, eventId, ...more }));

export async function newSigner(agentId) {
  const keys = await generateKeyPair("ES256");
  const publicKey = await exportJWK(keys.publicKey);
  async function sign(event) {
    const header = { alg: "ES256", typ: "stackchan-event", jwk: publicKey, conversationId: event.conversationId, agentId };
    const compact = await new CompactSign(payloadOf(event)).setProtectedHeader(header).sign(keys.privateKey);
    return { ...event, signature: compact.replace(/\..*\./, "..") };
  }
  return { publicKey, sign };
}

async function verifyVenue(event) {
  const payload = payloadOf(event, { private: event.private ?? false, signature: event.signature ?? null });
  const compact = event.venueSignature.replace("..", `.${payload.toString("base64url")}.`);
  return (await compactVerify(compact, EmbeddedJWK)).protectedHeader;
}

if (process.argv[1] === fileURLToPath(import.meta.url)) {
  const [action, agentId] = process.argv.slice(2);
  const event = await json(process.stdin);
  if (action === "sign") {
    const { publicKey, sign } = await newSigner(agentId);
    console.log(JSON.stringify({ publicKey, event: await sign(event) }));
  } else {
    console.log(JSON.stringify(await verifyVenue(event)));
  }
}
