// The robot's own big face, in its case.

import { element } from "../../shared/dom.js";
import { colourOf, COLOURS, Face } from "../../shared/face.js";
import { TypedGhost } from "../ghost/typed.js";

/** @import { Robot } from "../robot.js" */

const FULL_TURN_DEGREES = 40;
/** How long an expression outlasts the line or the reaction that brought it. */
const AFTERGLOW_MS = 2500;

/** @param {Robot} robot */
export function head(robot) {
  const face = new Face({ body: "none" });
  const node = element("div", { class: "head" }, element("div", { class: "case" }, face.node));
  /** @type {import("../frames.js").Emotion | null} */
  let expression = null;
  let afterglow = 0;

  function relaxSoon() {
    clearTimeout(afterglow);
    afterglow = setTimeout(() => {
      expression = null;
      face.look(0);
      update();
    }, AFTERGLOW_MS);
  }

  robot.onReact = ({ reaction, yawDegrees }) => {
    // The robot's own left is the viewer's right.
    face.look(yawDegrees / FULL_TURN_DEGREES);
    if (reaction === "nod" || reaction === "shake" || reaction === "look") face.react(reaction);
    else expression = reaction;
    relaxSoon();
  };

  function update() {
    const { device, ghost, shell } = robot;
    const isTalking = shell.saying !== null;
    if (isTalking !== face.node.hasAttribute("data-talking")) {
      face.setTalking(isTalking);
      face.look(0);
      expression = shell.saying?.emotion ?? expression;
      relaxSoon();
    }
    const isResting = device?.place && ["resting", "paused", "ended"].includes(device.place.phase);
    const mood = ghost instanceof TypedGhost ? ghost.emotion : isResting ? "sleepy" : "neutral";
    face.setEmotion(shell.saying?.emotion ?? (mood === "neutral" || mood === "sleepy" ? expression : null) ?? mood);
    face.setThinking(Boolean(device?.draft) && !isTalking);
    const isAwake = device?.link === "online" || isTalking;
    face.setPresence(!isAwake ? "offline" : device?.hindrance === "muted" ? "muted" : "present");
    node.style.setProperty("--case", robot.profile.agentId ? colourOf(robot.profile.agentId) : COLOURS[2]);
  }

  return {
    node,
    update,
    dispose() {
      clearTimeout(afterglow);
      face.dispose();
    },
  };
}
