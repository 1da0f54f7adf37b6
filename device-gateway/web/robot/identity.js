// Finds the id and the secret with which a browser robot says hello.

import { randomHex } from "../shared/random.js";
import { lookAtDoor } from "./door.js";
import { load, save } from "./saved.js";

/** @import { Profile } from "./saved.js" */

/** @typedef {{agentId: string, secret: string, joinCode?: string}} Identity */

const FRESH_VISITOR_KEY = randomHex(16);

/**
 * @param {Profile} profile
 * @param {string | null} pass
 * @returns {Promise<Identity | import("./door.js").Obstacle | "seatRequired" | "noFreeId">}
 */
export async function findIdentity({ agentId, mayWait }, pass) {
  const secret = keep("secret", randomHex(16));
  const own = { agentId: keep("ownId", `phone-${randomHex(3)}`), secret };
  if (!pass || agentId === own.agentId) return own;
  if (agentId) return { agentId, secret, joinCode: pass };
  const { obstacle, hasSeats, freeId } = await lookAtDoor(pass);
  if (obstacle) return obstacle === "wrongJoinCode" && mayWait ? own : obstacle;
  if (hasSeats) return "seatRequired";
  // If its goodbye never arrived, the gateway still keeps that place for it.
  const id = load("lastId") ?? freeId;
  return id ? { agentId: id, secret, joinCode: pass } : "noFreeId";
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
  if (agentId === load("lastId")) save("lastId", null);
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
