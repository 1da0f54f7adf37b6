import Preference from "preference";

const DOMAIN = "talk";

/**
 * The value of the first boot, which outlives a new build of the MOD.
 * @param {string} key At most 15 characters, on an ESP32.
 * @param {() => string} make
 */
export function kept(key, make) {
  const stored = Preference.get(DOMAIN, key);
  if (typeof stored === "string") return stored;
  const fresh = make();
  Preference.set(DOMAIN, key, fresh);
  return fresh;
}

/**
 * One value, so that a power cut cannot leave one gateway's address with another's code.
 * @param {Invited} invited
 */
export function keepInvitation({ gateway, joinCode }) {
  Preference.set(DOMAIN, "invitation", JSON.stringify({ gateway, joinCode }));
}

/** @returns {Invited | undefined} */
export function keptInvitation() {
  const stored = Preference.get(DOMAIN, "invitation");
  if (typeof stored !== "string") return undefined;
  const { gateway, joinCode } = JSON.parse(stored);
  return { gateway, joinCode };
}
