// Keeps the booth's monitor from going to sleep. Browsers allow that only on localhost and over HTTPS.

export function stayAwake() {
  // The lock is lost whenever the tab is hidden.
  const lock = () => document.hidden || navigator.wakeLock?.request("screen").catch(() => {});
  document.addEventListener("visibilitychange", lock);
  lock();
}
