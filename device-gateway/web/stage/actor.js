// One participant on stage: a face with its name.

import { element, setText } from "../shared/dom.js";
import { Face } from "../shared/face.js";
import { languageOf } from "../shared/language.js";
import { fit } from "./fit.js";
import { t } from "./words.js";

export class Actor {
  face;
  colour;
  node;
  name = "";
  #name = element("bdi", { class: "name" });
  #badge = element("small");
  #label = element("p", { class: "label" }, this.#name, this.#badge);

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
    this.name = name;
    this.#badge.hidden = !badge;
    setText(this.#badge, badge);
  }

  /** Call it once the seat has its size. */
  writeName() {
    this.#name.lang = languageOf(this.name);
    if (this.node.closest("[data-nameless]")) setText(this.#name, this.name);
    else fit(this.#name, this.name);
  }

  /** Where its name is, or its face if names are not shown. */
  get nameBox() {
    return (this.node.closest("[data-nameless]") ? this.face.node : this.#name).getBoundingClientRect();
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
