// Leads from the welcome to a question or a robot, and back.

import { keepAwake } from "../shared/awake.js";
import { catchBack, onBack } from "../shared/back.js";
import { takeSecret } from "../shared/memory.js";
import { Asking } from "./asking.js";
import { fitAboveKeyboard } from "./phone.js";
import { Robot } from "./robot.js";
import { load, save } from "./saved.js";
import { askView } from "./views/ask.js";
import { robotView } from "./views/robot.js";
import { show } from "./views/screen.js";
import { welcomeView } from "./views/welcome.js";

const pass = takeSecret("pass");
/** @type {Asking | null} */
let asking = null;

/** @param {string} [problem] Why the name that was chosen will not do. */
function welcome(problem) {
  show(() => welcomeView({ pass, problem, onAsk: ask, onBecome: become }));
}

function ask() {
  const opened = (asking = new Asking(pass ?? ""));
  save("isAsking", true);
  catchBack();
  show(() => askView(opened, stopAsking));
}

/** Returns whether it was. */
function stopAsking() {
  if (!asking) return false;
  asking.close();
  asking = null;
  save("isAsking", null);
  welcome();
  return true;
}

/** @param {import("./saved.js").Profile} profile */
function become(profile) {
  const robot = new Robot(profile, pass);
  const allowSleep = keepAwake();
  const leave = (/** @type {string | undefined} */ problem) => {
    robot.leave();
    allowSleep();
    welcome(problem);
  };
  robot.onNameRefused = leave;
  show(() => robotView(robot, () => leave(undefined)));
}

fitAboveKeyboard();
onBack(stopAsking);
const profile = load("profile");
if (profile) become(profile);
else if (pass && load("isAsking")) ask();
else welcome();
