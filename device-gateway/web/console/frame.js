// What stands around the panels. A phone shows one panel at a time, and a wide screen all.

import { otherLanguage, switchLanguage } from "../shared/language.js";
import { troubles } from "./advice.js";
import { logo } from "./avatar.js";
import { awaitedClaims } from "./claims.js";
import { icon, note } from "./controls.js";
import { friendsCard, knockCount } from "./friends.js";
import { linkProblems, matrixCards } from "./link.js";
import { login } from "./login.js";
import { notices } from "./notices.js";
import { recordPanel } from "./record.js";
import { awaitedRequests } from "./requests.js";
import { robotsPanel } from "./robots.js";
import { setUpCard, settingsBanner } from "./set-up/wizard.js";
import { sheet } from "./sheet.js";
import { consoleCard, stageCards } from "./stage.js";
import { change, state } from "./state.js";
import { stopBanner, stopButton } from "./stop.js";
import { talkPanel } from "./talk.js";
import { h } from "./view.js";
import { clock, t, term } from "./words.js";

/** @import {Status} from "./types.js" */
/** @import {Tab} from "./state.js" */

/** @type {Record<Tab, () => string>} */
const TITLES = {
  talk: () => t("console-tab-talk"),
  record: () => t("console-tab-record"),
  robots: () => t("console-tab-robots"),
  venue: () => t("console-tab-venue"),
};
const TABS = /** @type {Tab[]} */ (Object.keys(TITLES));

export function frame() {
  const { token, status } = state;
  // The panels are only hidden while the token is asked for, so what was typed in them stays.
  const isCovered = { hidden: !token, inert: Boolean(state.sheet) };
  return [
    token && h("div.stop-bar", {}, stopButton()),
    masthead(),
    h("div.banners", {}, token && [staleBanner(), settingsBanner()], stopBanner()),
    status && h("nav.tabs", { ...isCovered, "aria-label": t("console-sections") }, tabs(status)),
    status && h("main.panels", { ...isCovered, "data-stale": Boolean(state.staleness) }, panels(status)),
    token ? !status && h("main.welcome", {}, note(t("console-connecting"))) : login(),
    h("div.overlay", { hidden: !token }, sheet(), notices()),
  ];
}

function masthead() {
  const onclick = () => {
    switchLanguage();
    change({});
  };
  const tone = state.staleness ? "warn" : "good";
  return h("header.masthead", { inert: Boolean(state.token && state.sheet) },
    logo(),
    h("h1", {}, state.status?.venue ?? t("console-stack-chan"), h("small", {}, t("console-console"))),
    state.token && state.status &&
      h("span.light", { "data-tone": tone }, state.staleness ? t("console-no-answer") : t("console-live")),
    h("button.button", { type: "button", "data-look": "quiet", lang: otherLanguage(), onclick },
      t("console-other-language")));
}

function staleBanner() {
  if (!state.staleness) return null;
  const since = clock(state.freshAt);
  return h("div.banner.stale", { role: "alert" },
    h("div.grow", {},
      h("strong", {}, t("console-stale")),
      state.status && h("p", {}, t("console-stale-since", { since })),
      state.staleness.code !== "unreachable" && h("p", {}, state.staleness.message)));
}

/** @param {Status} status */
function tabs(status) {
  const counts = {
    talk: awaitedRequests(status).length + awaitedClaims(status).length,
    record: 0,
    robots: troubles(status).length + status.devices.filter((device) => device.state === "pending").length,
    venue: linkProblems(status).length + knockCount(status),
  };
  return TABS.map((tab) =>
    h("button", { type: "button", "aria-current": tab === state.tab && "page", onclick: () => change({ tab }) },
      icon(tab),
      term(TITLES, tab),
      counts[tab] > 0 && h("span.badge", {}, String(counts[tab]))));
}

/** @param {Status} status */
function panels(status) {
  const contents = {
    talk: talkPanel(status),
    record: recordPanel(status),
    robots: robotsPanel(status),
    venue: [friendsCard(status), stageCards(status), matrixCards(status), setUpCard(), consoleCard()],
  };
  return TABS.map((tab) => {
    const attributes = { id: tab, "aria-label": term(TITLES, tab), "data-current": tab === state.tab, tabindex: -1 };
    return h("section.panel", attributes, contents[tab]);
  });
}
