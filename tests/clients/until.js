import { setTimeout as sleep } from "node:timers/promises";

/** Long enough for a small machine that is running other tests too. Shorten it for working on a test. */
export const PATIENCE_MS = Number(process.env.PATIENCE_MS ?? 60_000);

/**
 * Polls until `check` gives something truthy, and returns that.
 * @template T
 * @param {string | (() => string)} what Completes "timed out waiting for".
 * @param {() => T | Promise<T>} check
 * @returns {Promise<NonNullable<T>>}
 */
export async function until(what, check) {
  const deadline = performance.now() + PATIENCE_MS;
  while (performance.now() < deadline) {
    const found = await check();
    if (found) return found;
    await sleep(50);
  }
  throw new Error(`timed out waiting for ${typeof what === "string" ? what : what()}`);
}
