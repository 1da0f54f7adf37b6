import { setTimeout as sleep } from "node:timers/promises";

const PATIENCE_MS = 20_000;

/** Polls until `check` gives something truthy, and returns that. `what` completes "timed out waiting for". */
export async function until(what, check) {
  const deadline = performance.now() + PATIENCE_MS;
  while (performance.now() < deadline) {
    const found = await check();
    if (found) return found;
    await sleep(20);
  }
  throw new Error(`timed out waiting for ${what}`);
}
