// What keeps a robot out of the talk, and the ways on.

import { element } from "../../shared/dom.js";
import { words } from "../words/current.js";
import { explain } from "../words/problems.js";

/** @import { Robot } from "../robot.js" */

/**
 * @param {Robot} robot
 * @param {() => void} onLeave
 */
export function obstacle(robot, onLeave) {
  const text = words().robot;
  const node = element("section", { class: "obstacle", role: "alert" });
  /** @type {string | null | undefined} */
  let shown;

  /** @type {(label: string, onclick: () => void, look?: string) => HTMLElement} */
  const button = (label, onclick, look = "primary") => element("button", { class: look, onclick }, label);

  /** @param {string} code */
  function waysOn(code) {
    const back = button(text.backToStart, onLeave, "quiet");
    if (code === "revoked") return [back];
    if (code === "wrongJoinCode") return [button(text.askStaff, () => robot.askToBeLetIn()), back];
    // A reload also takes over what was typed in the other tab.
    if (code === "replaced") return [button(text.useHere, () => location.reload()), back];
    return [button(text.tryAgain, () => robot.connect()), back];
  }

  function update() {
    const { stoppedBy, device, profile } = robot;
    const code = stoppedBy ?? (device?.link === "pending" ? "pending" : null);
    if (code === shown) return;
    shown = code;
    node.hidden = code === null;
    if (stoppedBy) node.replaceChildren(element("h2", {}, explain(stoppedBy)), ...waysOn(stoppedBy));
    else if (code) {
      const id = element("code", {}, device?.agentId);
      const badge = element("p", { class: "badge" }, element("bdi", {}, profile.name), id);
      node.replaceChildren(element("h2", {}, words().states.pending), element("p", {}, text.pendingHint), badge);
    }
  }
  return { node, update };
}
