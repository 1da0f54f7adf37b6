// The phone as a Stack-chan: its face, what is being said, and for a typed one the composer.

import { element, setText } from "../../shared/dom.js";
import { TypedGhost } from "../ghost/typed.js";
import { explain } from "../problems.js";
import { t } from "../words.js";
import { captionList } from "./caption-list.js";
import { composer } from "./composer.js";
import { head } from "./head.js";
import { icon } from "./icons.js";
import { meetingView } from "./meeting.js";
import { obstacle } from "./obstacle.js";
import { languageButton } from "./screen.js";

/** @import { Robot } from "../robot.js" */

const STATES = {
  connecting: () => t("robot-state-connecting"),
  reconnecting: () => t("robot-state-reconnecting"),
  pending: () => t("robot-state-pending"),
  outside: () => t("robot-state-outside"),
  stopped: () => t("robot-state-stopped"),
  listening: () => t("robot-state-listening"),
  ready: () => t("robot-state-ready"),
  speaking: () => t("robot-state-speaking"),
  muted: () => t("robot-state-muted"),
  waiting: () => t("robot-state-waiting"),
  resting: () => t("robot-state-resting"),
  paused: () => t("robot-state-paused"),
  ended: () => t("robot-state-ended"),
};

/**
 * @param {Robot} robot
 * @param {() => void} onLeave
 * @returns {import("./screen.js").View}
 */
export function robotView(robot, onLeave) {
  const { ghost, shell } = robot;
  const face = head(robot);
  const captions = captionList();
  const typing = ghost instanceof TypedGhost ? composer(ghost) : null;
  const blocked = obstacle(robot, onLeave);
  const meeting = meetingView(robot.meeting);
  const name = element("h1", { tabindex: -1 });
  const state = element("p", { class: "state" });
  const topic = element("p", { class: "topic" });
  const notice = element("p", { class: "notice", role: "status" });
  const unlock = element("button", { class: "primary unlock" }, t("robot-tap-for-sound"));
  const toggleSound = () => (shell.sound === "on" ? shell.turnOff() : shell.turnOn());
  const soundAttributes = { class: "round", "aria-label": t("robot-sound"), onclick: toggleSound };
  const sound = element("button", soundAttributes, icon("soundOn"), icon("soundOff"));
  captions.node.dataset.empty = t("robot-quiet");
  // Any tap or typing will do for the browser.
  const unlockInPassing = () => shell.sound === "locked" && shell.turnOn();

  const node = element(
    "main",
    { class: "robot", "data-typed": typing !== null, onclick: unlockInPassing, oninput: unlockInPassing },
    element(
      "header",
      { class: "bar" },
      element("div", {}, name, state),
      meeting.button,
      sound,
      languageButton(),
      element("button", { class: "quiet", onclick: onLeave }, t("robot-leave")),
    ),
    face.node,
    element("div", { class: "talk" }, blocked.node, meeting.news, topic, captions.node, notice, unlock),
    typing?.node,
  );

  function update() {
    const currentTopic = robot.device?.place?.summary.currentTopic;
    const now = stateOf(robot);
    node.dataset.state = now;
    node.toggleAttribute("data-turn", ghost instanceof TypedGhost && ghost.offer !== null);
    face.update();
    blocked.update();
    meeting.update();
    captions.update(robot.captions.all);
    typing?.update();
    setText(name, robot.device?.name ?? robot.profile.name);
    setText(state, STATES[now]());
    setText(topic, currentTopic && t("robot-topic", { topic: currentTopic }));
    setText(notice, robot.problem ? explain(robot.problem) : shell.hasFailed && t("robot-no-voice"));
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
 * @returns {keyof typeof STATES}
 */
function stateOf({ stoppedBy, device, shell }) {
  if (stoppedBy) return "stopped";
  if (!device) return "connecting";
  const { hindrance, place } = device;
  if (shell.saying && device.link === "online") return "speaking";
  if (hindrance) return hindrance;
  if (place && place.phase !== "talking") return place.phase;
  return device.draft ? "ready" : "listening";
}
