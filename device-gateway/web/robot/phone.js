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
