import { kept } from "./stored.js";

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
  const agentId = settings.agentId || kept("agentId", () => `stackchan-${randomHex(4)}`);
  return {
    sessionNonce: randomHex(12),
    secret: settings.secret || kept("secret", () => randomHex(32)),
    joinCode: settings.joinCode || undefined,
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
 * On an ESP32, `Math.random` reads the hardware generator.
 * @param {number} digits
 */
function randomHex(digits) {
  return Array.from({ length: digits }, () => Math.floor(16 * Math.random()).toString(16)).join("");
}
