import { kept } from "./stored.js";
import { randomHex } from "./system.js";

const FRAME_BYTES = 4096;
/** The firmware's voices are mostly services, which must answer before any sound begins. */
const SPEECH_DELAY_MS = 5000;

/**
 * What the robot says of itself in each `hello` of this boot.
 * @param {Settings} settings
 * @param {boolean} ghost
 * @returns {Greeting}
 */
export function greet(settings, ghost) {
  const agentId = settings.agentId || ownId();
  return {
    sessionNonce: randomHex(12),
    ...credentials(settings),
    card: {
      agentId,
      displayName: settings.displayName || agentId,
      aliases: settings.aliases,
      position: settings.position,
      endpointKind: "moddable",
      capabilities: { shell: true, ghost, sentences: true, maxFrameBytes: FRAME_BYTES, speechDelayMs: SPEECH_DELAY_MS },
    },
  };
}

/**
 * The id as a name for mDNS, with room for a number after it.
 * @param {string} agentId
 */
export function hostName(agentId) {
  const words = agentId.toLowerCase().match(/[a-z0-9]+/g) ?? [];
  return words.join("-").slice(0, 60).replace(/-$/, "") || ownId();
}

function ownId() {
  return kept("agentId", () => `stackchan-${randomHex(4)}`);
}

/** @param {Settings} settings */
function credentials({ listen, secret, joinCode }) {
  // Whoever has dialled the robot must not be able to pass for it at its own gateway.
  if (listen) return { secret: kept("listenSecret", () => randomHex(32)) };
  return { secret: secret || kept("secret", () => randomHex(32)), joinCode: joinCode || undefined };
}
