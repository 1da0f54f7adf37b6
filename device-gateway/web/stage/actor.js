// One participant on stage: a face with its name.

import { element } from "../shared/dom.js";
import { Face } from "../shared/face.js";
import { quoted, redraw } from "./text.js";
import { t } from "./words.js";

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

  /** @param {import("../shared/feed.js").Participant} participant */
  update({ name, state, isVisitor }) {
    const presence = state === "muted" || state === "offline" ? state : "present";
    const badges = { present: isVisitor && t("stage-phone"), muted: t("stage-muted"), offline: t("stage-offline") };
    const badge = badges[presence];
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
