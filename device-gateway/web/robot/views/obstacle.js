// What keeps a robot out of the talk, and the ways on.

import { element } from "../../shared/dom.js";
import { explain } from "../problems.js";
import { PASSING } from "../robot.js";
import { t } from "../words.js";

/** @import { Robot } from "../robot.js" */

/**
 * @param {Robot} robot
 * @param {() => void} onLeave
 */
export function obstacle(robot, onLeave) {
  const node = element("section", { class: "obstacle", role: "alert" });
  /** @type {string | null | undefined} */
  let shown;

  /** @type {(label: string, onclick: () => void, look?: string) => HTMLElement} */
  const button = (label, onclick, look = "primary") => element("button", { class: look, onclick }, label);

  /** @param {string} code */
  function waysOn(code) {
    const back = button(t("robot-back-to-start"), onLeave, "quiet");
    
    if (code === "revoked" || PASSING.includes(code)) return [back];
    if (code === "wrongJoinCode") return [button(t("robot-ask-staff"), () => robot.askToBeLetIn()), back];
    // A reload also takes over what was typed in the other tab.
    if (code === "replaced") return [button(t("robot-use-here"), () => location.reload()), back];
    return [button(t("robot-try-again"), () => robot.connect()), back];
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
      const hint = element("p", {}, t("robot-pending-hint"));
      node.replaceChildren(element("h2", {}, t("robot-state-pending")), hint, badge);
    }
  }
  return { node, update };
}
