// A small, still face for lists.

import { HOST_COLOUR, usualColour } from "../shared/colours.js";
import { h } from "./view.js";

/** @typedef {{id: string, name: string, kind?: import("./types.js").Participant["kind"]}} Someone */

/**
 * @param {Someone} someone
 * @param {string} [state] A participant's state.
 */
export function avatar(someone, state = "available") {
  const drawing = someone.kind === "person" ? person() : someone.kind === "host" ? host() : robot(state);
  return picture(usualColour(someone), state, drawing);
}

export function logo() {
  return picture(HOST_COLOUR, "available", robot("available"));
}

/**
 * @param {string} colour
 * @param {string} state
 * @param {import("./view.js").View} drawing
 */
function picture(colour, state, drawing) {
  return h("svg.avatar", { viewBox: "0 0 40 40", "aria-hidden": "true", "data-state": state, "--colour": colour },
    drawing);
}

/** @param {string} state */
function robot(state) {
  return [
    h("rect.body", { x: 1, y: 1, width: 38, height: 38, rx: 9 }),
    h("rect.screen", { x: 4.5, y: 5.5, width: 31, height: 27, rx: 5 }),
    state === "offline"
      ? h("path.line", { key: "shut", d: "M10.5 17h5M24.5 17h5" })
      : h("path.line.eyes", { key: "open", d: "M13 16h0M27 16h0" }),
    state === "muted"
      ? h("path.line", { key: "crossed", d: "M18 22.5l4 4M22 22.5l-4 4" })
      : h("path.line.mouth", { key: "mouth", d: "M16 24.5h8" }),
  ];
}

function person() {
  return [
    h("circle.body", { cx: 20, cy: 20, r: 18 }),
    h("path.line.dark.eyes", { d: "M14 17h0M26 17h0" }),
    h("path.line.dark", { d: "M14.5 25q5.5 5 11 0" }),
  ];
}

function host() {
  return h("path.body", { d: "M20 3q3 14 17 17-14 3-17 17-3-14-17-17 14-3 17-17z" });
}
