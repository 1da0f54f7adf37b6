// The phone as a Stack-chan: its face, what is being said, and for a typed one the composer.

import { element, setText } from "../../shared/dom.js";
import { TypedGhost } from "../ghost/typed.js";
import { words } from "../words/current.js";
import { explain } from "../words/problems.js";
import { captionList } from "./caption-list.js";
import { composer } from "./composer.js";
import { head } from "./head.js";
import { icon } from "./icons.js";
import { obstacle } from "./obstacle.js";
import { languageButton } from "./screen.js";

/** @import { Robot } from "../robot.js" */

/**
 * @param {Robot} robot
 * @param {() => void} onLeave
 * @returns {import("./screen.js").View}
 */
export function robotView(robot, onLeave) {
  const text = words().robot;
  const { ghost, shell } = robot;
  const face = head(robot);
  const captions = captionList();
  const typing = ghost instanceof TypedGhost ? composer(ghost) : null;
  const blocked = obstacle(robot, onLeave);
  const state = element("p", { class: "state" });
  const topic = element("p", { class: "topic" });
  const notice = element("p", { class: "notice", role: "status" });
  const unlock = element("button", { class: "primary unlock" }, text.tapForSound);
  const toggleSound = () => (shell.sound === "on" ? shell.turnOff() : shell.turnOn());
  const soundIcons = [icon("soundOn"), icon("soundOff")];
  const sound = element("button", { class: "round", "aria-label": text.sound, onclick: toggleSound }, ...soundIcons);
  captions.node.dataset.empty = text.quiet;
  // Any tap or typing will do for the browser.
  const unlockInPassing = () => shell.sound === "locked" && shell.turnOn();

  const node = element(
    "main",
    { class: "robot", "data-typed": typing !== null, onclick: unlockInPassing, oninput: unlockInPassing },
    element(
      "header",
      { class: "bar" },
      element("div", {}, element("h1", { tabindex: -1 }, robot.profile.name), state),
      sound,
      languageButton(),
      element("button", { class: "quiet", onclick: onLeave }, text.leave),
    ),
    face.node,
    element("div", { class: "talk" }, blocked.node, topic, captions.node, notice, unlock),
    typing?.node,
  );

  function update() {
    const currentTopic = robot.device?.place?.summary.currentTopic;
    const now = stateOf(robot);
    node.dataset.state = now;
    node.toggleAttribute("data-turn", ghost instanceof TypedGhost && ghost.offer !== null);
    face.update();
    blocked.update();
    captions.update(robot.captions.all);
    typing?.update();
    setText(state, words().states[now]);
    setText(topic, currentTopic && `${words().topic}: ${currentTopic}`);
    setText(notice, robot.problem ? explain(robot.problem) : shell.hasFailed && text.noVoice);
    sound.setAttribute("aria-pressed", String(shell.sound === "on"));
    unlock.hidden = shell.sound !== "locked";
  }
  robot.onChange = update;
  update();

  return {
    node,
    dispose() {
      robot.onChange = robot.onReact = () => {};
      face.dispose();
      typing?.dispose();
    },
  };
}

/**
 * @param {Robot} robot
 * @returns {keyof ReturnType<typeof words>["states"]}
 */
function stateOf({ stoppedBy, device, shell }) {
  if (stoppedBy) return "stopped";
  if (device?.link !== "online") return device?.link ?? "connecting";
  if (shell.saying) return "speaking";
  if (!device.place) return "outside";
  if (device.place.phase !== "talking") return device.place.phase;
  if (!device.place.canSpeak) return "muted";
  return device.draft ? "ready" : "listening";
}
