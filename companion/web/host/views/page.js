// The whole page. It keeps no state that matters, so a change of language builds it again.

import { element, setText } from "../../../../device-gateway/web/shared/dom.js";
import { language, otherLanguage, switchLanguage } from "../../../../device-gateway/web/shared/language.js";
import { t } from "../words.js";
import { recordView } from "./record.js";
import { robotsView } from "./robots.js";
import { steeringView } from "./steering.js";

/** @import { Talk } from "../talk.js" */

const PHASES = {
  talking: () => t("host-page-talking"),
  waiting: () => t("host-page-waiting"),
  resting: () => t("host-page-resting"),
  paused: () => t("host-page-paused"),
  ended: () => t("host-page-ended"),
};
const STOPS = {
  full: () => t("host-page-full"),
  unstored: () => t("host-page-unstored"),
  otherTab: () => t("host-page-other-tab"),
  fault: () => t("host-page-fault"),
};

/** @param {Talk} talk */
export function showPage(talk) {
  const state = element("p", { class: "state", role: "status" });
  const problem = element("p", { class: "problem", role: "alert" });
  /** @type {import("./steering.js").Steer} */
  const steer = (control) => {
    const refusal = talk.steer(control);
    setText(problem, refusal);
    return !refusal && !talk.stoppedBy;
  };
  const parts = [robotsView(talk, steer), recordView(talk), steeringView(talk, steer)];
  const changeLanguage = () => {
    switchLanguage();
    showPage(talk);
  };
  const beginAnew = () => confirm(t("host-page-anew-question")) && talk.beginAnew();
  const anew = element("button", { onclick: beginAnew }, t("host-page-anew"));

  document.documentElement.lang = language();
  document.title = t("host-page-title");
  document.querySelector("main")?.remove();
  document.body.append(element("main", {},
    element("header", {},
      element("h1", {}, t("host-page-title")),
      element("button", { onclick: () => download(talk) }, t("host-page-export")),
      anew,
      element("button", { lang: otherLanguage(), onclick: changeLanguage }, t("host-page-other-language"))),
    state, parts[0].node, parts[1].node, problem, parts[2].node));

  talk.onChange = () => {
    const { phase, topic } = talk.status;
    const running = [PHASES[phase](), topic && t("host-page-topic", { topic })].filter(Boolean).join(" · ");
    setText(state, talk.stoppedBy ? STOPS[talk.stoppedBy]() : running);
    state.classList.toggle("problem", talk.stoppedBy !== null);
    anew.hidden = talk.stoppedBy === "otherTab";
    for (const part of parts) part.update();
  };
  talk.onChange();
}

/** @param {Talk} talk */
function download({ store }) {
  const href = URL.createObjectURL(new Blob([store.export()], { type: "application/json" }));
  element("a", { href, download: `${store.head.id}.json` }).click();
  // A phone asks first, and reads it after that.
  setTimeout(() => URL.revokeObjectURL(href), 600_000);
}
