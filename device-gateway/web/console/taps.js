// The first half of a double tap may move another button under the finger. The second half must not press that.

const DOUBLE_TAP_MS = 700;
const SAME_SPOT_PX = 24;

/** @type {{control: Element, x: number, y: number, at: number} | null} */
let last = null;

/** @param {MouseEvent} event */
function isAtLastSpot({ clientX, clientY }) {
  return last !== null && Math.hypot(clientX - last.x, clientY - last.y) <= SAME_SPOT_PX;
}

export function ignoreSecondTaps() {
  addEventListener("pointermove", (event) => isAtLastSpot(event) || (last = null));
  addEventListener("click", (event) => {
    const control = event.target instanceof Element && event.target.closest("button:not(.stop)");
    // A key's click has no place.
    if (!control || event.detail === 0) return;
    const isSecond = last !== null && isAtLastSpot(event) && event.timeStamp - last.at < DOUBLE_TAP_MS;
    // The same button may be pressed again at once, though not by a double click, which would undo a mute.
    if (isSecond && (control !== last?.control || event.detail > 1)) {
      event.preventDefault();
      event.stopPropagation();
    } else {
      last = { control, x: event.clientX, y: event.clientY, at: event.timeStamp };
    }
  }, { capture: true });
}
