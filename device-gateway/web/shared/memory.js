// What a page keeps between visits. Where the browser allows no storage, it lasts until the page is closed.

/** @type {Map<string, string | null>} */
const unstored = new Map();

/**
 * @param {string} key
 * @returns {string | null}
 */
export function recall(key) {
  if (unstored.has(key)) return unstored.get(key) ?? null;
  try {
    return localStorage.getItem(`stackchan.${key}`);
  } catch {
    return null;
  }
}

/**
 * @param {string} key
 * @param {string | null} value `null` forgets it.
 */
export function remember(key, value) {
  try {
    if (value === null) localStorage.removeItem(`stackchan.${key}`);
    else localStorage.setItem(`stackchan.${key}`, value);
    unstored.delete(key);
  } catch {
    unstored.set(key, value);
  }
}

/**
 * The secret in the link's fragment.
 * @param {"token" | "key" | "pass"} name
 */
export function givenSecret(name) {
  return new URLSearchParams(location.hash.slice(1)).get(name)?.trim();
}

/**
 * Moves a secret from the link's fragment into storage, so that it does not stand in the address bar.
 * @param {"token" | "key" | "pass"} name
 * @returns {string | null}
 */
export function takeSecret(name) {
  // A new link to a page that is open changes only the fragment, which loads nothing.
  addEventListener("hashchange", () => givenSecret(name) && location.reload());
  const secret = givenSecret(name);
  if (secret) {
    remember(name, secret);
    history.replaceState(null, "", location.pathname + location.search);
  }
  return recall(name);
}
