// The robots that a visitor can ask, each a button with its living face.

import { usualColour } from "../../shared/colours.js";
import { element, setText } from "../../shared/dom.js";
import { Face } from "../../shared/face.js";
import { t } from "../words.js";

/** @import { Asking } from "../asking.js" */

/** @param {Asking} asking */
export function robotRow(asking) {
  const node = element("div", { class: "lineup", role: "group", "aria-label": t("robot-ask-robots") });
  /** @type {Map<string, {face: Face, name: HTMLElement, button: HTMLElement}>} */
  const seats = new Map();
  asking.onReact = (id, reaction) => seats.get(id)?.face.react(reaction);

  /** @param {string} id */
  function addSeat(id) {
    const face = new Face();
    const name = element("bdi");
    const onclick = () => {
      const canBeAsked = asking.robots.some((robot) => robot.id === id && robot.canBeAsked);
      if (canBeAsked) asking.edit({ to: asking.to === id ? null : id });
    };
    const seat = { face, name, button: node.appendChild(element("button", { onclick }, face.node, name)) };
    seats.set(id, seat);
    return seat;
  }

  /** @param {string} id */
  function removeSeat(id) {
    seats.get(id)?.face.dispose();
    seats.get(id)?.button.remove();
    seats.delete(id);
  }

  function update() {
    const { robots, scene, addressee } = asking;
    const line = asking.link === "live" ? asking.sounding?.line : undefined;
    for (const id of seats.keys()) if (!robots.some((robot) => robot.id === id)) removeSeat(id);
    for (const [place, { id, name, state, canBeAsked }] of robots.entries()) {
      const seat = seats.get(id) ?? addSeat(id);
      setText(seat.name, name);
      seat.face.setColour(usualColour({ id, name }));
      if (node.children[place] !== seat.button) node.insertBefore(seat.button, node.children[place]);
      seat.button.setAttribute("aria-pressed", String(id === addressee?.id));
      seat.button.setAttribute("aria-disabled", String(!canBeAsked));
      seat.face.setPresence(state === "muted" ? "muted" : "present");
    }
    const speakerPlace = robots.findIndex(({ id }) => id === line?.speaker.id);
    seats.forEach(({ face }, id) => {
      const place = robots.findIndex((robot) => robot.id === id);
      const isSpeaker = place === speakerPlace;
      if (isSpeaker !== face.node.hasAttribute("data-talking")) {
        face.setTalking(isSpeaker);
        face.setEmotion(isSpeaker ? line?.emotion : null);
      }
      face.setThinking(id === scene?.thinking && !isSpeaker);
      face.look(speakerPlace < 0 ? 0 : Math.sign(speakerPlace - place));
    });
  }

  return { node, update, dispose: () => [...seats.keys()].forEach(removeSeat) };
}
