// A line from the bubble to a speaker whom its tail cannot point at: one in an upper row, or far to the side.

import { shape } from "../shared/dom.js";

export class Pointer {
  #path = shape("path");
  #tip = shape("circle");
  node = shape("svg", { id: "pointer", "aria-hidden": "true" }, this.#path, this.#tip);

  hide() {
    this.node.style.setProperty("display", "none");
  }

  /**
   * It runs up beside the faces in between, and ends at the speaker's name.
   * @param {DOMRect} from
   * @param {DOMRect} seat
   * @param {DOMRect} name
   * @param {string} colour
   */
  show(from, seat, name, colour) {
    const startX = from.left + from.width / 2;
    const isFromTheLeft = startX <= seat.left + seat.width / 2;
    const sideX = isFromTheLeft ? seat.left : seat.right;
    const [endX, endY] = [isFromTheLeft ? name.left : name.right, name.top + name.height / 2];
    this.#path.setAttribute("d", `M${startX} ${from.top}v${-from.height / 3}H${sideX}V${endY}H${endX}`);
    for (const [key, value] of Object.entries({ cx: endX, cy: endY })) this.#tip.setAttribute(key, String(value));
    this.node.style.setProperty("color", colour);
    this.node.style.removeProperty("display");
  }
}
