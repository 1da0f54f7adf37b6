import { attempt } from "./system.js";

/**
 * Listens at a slot that holds one handler. Whichever handler was there is still called.
 * @template {string} Slot
 * @template {unknown[]} Args
 * @param {{[key in Slot]?: (...args: Args) => void}} owner
 * @param {Slot} slot
 * @param {(...args: Args) => void} listener
 * @returns {() => void} Stops it.
 */
export function share(owner, slot, listener) {
  const theirs = owner[slot];
  let listening = true;
  /** @param {Args} args */
  const both = (...args) => {
    if (listening) attempt(() => listener(...args));
    theirs?.apply(owner, args);
  };
  owner[slot] = both;
  return () => {
    listening = false;
    // A handler that came later may call this one, and must stay.
    if (owner[slot] === both) owner[slot] = theirs;
  };
}
