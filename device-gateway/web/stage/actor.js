// One participant on stage: a face with its name.

import { element } from "../shared/dom.js";
import { Face } from "../shared/face.js";
import { quoted, redraw } from "./text.js";

export class Actor {
  face;
  colour;
  node;
  #label = element("p", { class: "label" });

  /**
   * @param {import("../shared/feed.js").Participant} participant
   * @param {string} colour
   */
  constructor({ id, kind }, colour) {
    this.colour = colour;
    this.face = new Face({ colour, body: kind === "person" ? "person" : "robot" });
    this.node = element("li", { class: "actor", "data-id": id }, this.face.node, this.#label);
    this.node.style.setProperty("--colour", colour);
  }

  /**
   * @param {import("../shared/feed.js").Participant} participant
   * @param {import("./words.js").Words} words
   */
  update({ name, state, isVisitor }, words) {
    const presence = state === "muted" || state === "offline" ? state : "present";
    const badge = presence === "present" ? isVisitor && words.phone : words[presence];
    this.face.setPresence(presence);
    redraw(this.#label, [name, badge], () => [quoted(name, "name"), badge && element("small", {}, badge)]);
  }

  /** @param {boolean} isLit */
  setSpotlight(isLit) {
    this.node.toggleAttribute("data-lit", isLit);
  }

  dispose() {
    this.face.dispose();
    this.node.remove();
  }
}
