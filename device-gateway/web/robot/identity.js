// Finds the id and the secret with which a browser robot says hello.

import { query } from "../shared/api.js";
import { load, save } from "./saved.js";

/** @import { ApiError } from "../shared/api.js" */
/** @import { Profile } from "./saved.js" */

/** @typedef {{agentId: string, secret: string, joinCode?: string}} Identity */

const FRESH_VISITOR_KEY = randomHex(16);

/**
 * `crypto.randomUUID` is missing on plain http, which is how phones reach the gateway.
 * @param {number} bytes
 */
export function randomHex(bytes) {
  return Array.from(crypto.getRandomValues(new Uint8Array(bytes)), (n) => n.toString(16).padStart(2, "0")).join("");
}

/**
 * @param {Profile} profile
 * @param {string | null} pass
 * @returns {Promise<Identity | "wrongJoinCode" | "seatRequired" | "noFreeId" | "unreachable">}
 */
export async function findIdentity({ agentId, mayWait }, pass) {
  const secret = keep("secret", randomHex(16));
  const own = { agentId: keep("ownId", `phone-${randomHex(3)}`), secret };
  if (!pass || agentId === own.agentId) return own;
  if (agentId) return { agentId, secret, joinCode: pass };
  try {
    const visit = await query(pass, { query: "visit" });
    if (visit.hasSeats) return "seatRequired";
    return visit.agentId ? { agentId: visit.agentId, secret, joinCode: pass } : "noFreeId";
  } catch (error) {
    if (/** @type {ApiError} */ (error).code !== "unauthorized") return "unreachable";
    return mayWait ? own : "wrongJoinCode";
  }
}

/** By this the robots know a visitor who asks again. Where nothing can be saved, it lasts as long as the page. */
export function visitorKey() {
  return keep("visitorKey", FRESH_VISITOR_KEY);
}

/**
 * Gives up an id that turned out to be somebody else's.
 * @param {string} agentId
 */
export function disown(agentId) {
  if (agentId === load("ownId")) save("ownId", null);
}

/**
 * @param {"secret" | "ownId" | "visitorKey"} key
 * @param {string} fresh Counts only if none is saved.
 */
function keep(key, fresh) {
  const value = load(key) ?? fresh;
  save(key, value);
  return value;
}
