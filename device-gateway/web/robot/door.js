// What the visitors' pass is good for just now.

import { CLOSED_TO_VISITORS, query } from "../shared/api.js";

/** @import { ApiError } from "../shared/api.js" */
/** @typedef {"closed" | "wrongJoinCode" | "unreachable" | "notFound" | "ended"} Obstacle */
/** @typedef {{obstacle: Obstacle | null, hasSeats?: boolean, freeId?: string | null}} Door */

/** How often a page looks whether what is in the way has gone. */
export const LOOK_AGAIN_MS = 2000;

/**
 * @param {string} pass
 * @returns {Promise<Door>}
 */
export async function lookAtDoor(pass) {
  try {
    const { conversation, hasEnded, hasSeats, agentId } = await query(pass, { query: "visit" });
    if (conversation === null) return { obstacle: "notFound" };
    return { obstacle: hasEnded ? "ended" : null, hasSeats, freeId: agentId };
  } catch (error) {
    const { code, cause } = /** @type {ApiError} */ (error);
    if (code !== "unauthorized") return { obstacle: "unreachable" };
    return { obstacle: cause === CLOSED_TO_VISITORS ? "closed" : "wrongJoinCode" };
  }
}
