// The button for meeting by a shake, and what has come of it.

import { element, setText } from "../../shared/dom.js";
import { t } from "../words.js";
import { icon } from "./icons.js";

/** @type {Record<string, () => string>} */
const STATES = {
  ready: () => t("robot-shake-ready"),
  sent: () => t("robot-shake-sent"),
  insecure: () => t("robot-shake-insecure"),
  noSensor: () => t("robot-shake-no-sensor"),
  unshaken: () => t("robot-shake-unshaken"),
  offline: () => t("robot-shake-offline"),
  nobody: () => t("robot-shake-nobody"),
  stranger: () => t("robot-shake-stranger"),
  noPlace: () => t("robot-shake-no-place"),
};

/** @param {import("../meeting.js").Meeting} meeting */
export function meetingView(meeting) {
  const onclick = () => (meeting.isUnderWay ? meeting.stop() : meeting.begin());
  const button = element("button", { class: "round", "aria-label": t("robot-shake"), onclick }, icon("shake"));
  const news = element("p", { class: "topic meeting", role: "status" });

  function update() {
    const { state, partners } = meeting;
    button.setAttribute("aria-pressed", String(meeting.isUnderWay));
    if (state === "met") setText(news, t("robot-shake-met", { names: partners.join(", ") }));
    else setText(news, state && (STATES[state]?.() ?? t("robot-shake-doubtful")));
  }
  return { button, news, update };
}
