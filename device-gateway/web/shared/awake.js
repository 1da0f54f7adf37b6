// Keeps a screen from going to sleep. Browsers allow that only on localhost and over HTTPS.

/** @returns {() => void} Lets it sleep again. */
export function keepAwake() {
  /** @type {Promise<WakeLockSentinel | null> | undefined} */
  let lock;
  // The browser drops the lock whenever the page is hidden.
  const request = () => {
    if (!document.hidden) lock = navigator.wakeLock?.request("screen").catch(() => null);
  };
  document.addEventListener("visibilitychange", request);
  request();
  return () => {
    document.removeEventListener("visibilitychange", request);
    lock?.then((held) => held?.release());
  };
}
