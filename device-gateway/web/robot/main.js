// Leads from the welcome to a question or a robot, and back.

import { keepAwake } from "../shared/awake.js";
import { takeSecret } from "../shared/memory.js";
import { Asking } from "./asking.js";
import { fitAboveKeyboard } from "./phone.js";
import { Robot } from "./robot.js";
import { load } from "./saved.js";
import { askView } from "./views/ask.js";
import { robotView } from "./views/robot.js";
import { show } from "./views/screen.js";
import { welcomeView } from "./views/welcome.js";

const pass = takeSecret("pass");

function welcome() {
  show(() => welcomeView({ pass, onAsk: ask, onBecome: become }));
}

function ask() {
  const asking = new Asking(pass ?? "");
  const back = () => {
    asking.close();
    welcome();
  };
  show(() => askView(asking, back));
}

/** @param {import("./saved.js").Profile} profile */
function become(profile) {
  const robot = new Robot(profile, pass);
  const allowSleep = keepAwake();
  const leave = () => {
    robot.leave();
    allowSleep();
    welcome();
  };
  show(() => robotView(robot, leave));
}

fitAboveKeyboard();
const profile = load("profile");
if (profile) become(profile);
else welcome();
