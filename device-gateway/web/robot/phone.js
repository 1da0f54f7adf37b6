// What a phone needs that a monitor does not.

/** Safari lays its keyboard over the page and scrolls it, where other browsers make the page shorter. */
export function fitAboveKeyboard() {
  const viewport = window.visualViewport;
  if (!viewport) return;
  const fit = () => {
    // Zooming in shrinks the viewport too, and must leave the layout alone.
    const isZoomed = viewport.scale > 1.01;
    document.body.style.setProperty("height", isZoomed ? null : `${viewport.height}px`);
    document.body.style.setProperty("top", isZoomed ? null : `${viewport.offsetTop}px`);
  };
  viewport.addEventListener("resize", fit);
  viewport.addEventListener("scroll", fit);
}

/**
 * Keeps the screen on where the browser allows it, which is not on plain http.
 * @returns {() => void} Lets it sleep again.
 */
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
