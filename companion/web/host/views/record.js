// What has been said, each line with the reason for its turn.

import { textOf } from "../../../../device-gateway/web/robot/frames.js";
import { usualColour } from "../../../../device-gateway/web/shared/colours.js";
import { element } from "../../../../device-gateway/web/shared/dom.js";
import { t } from "../words.js";

/** @import { Entry } from "../types.js" */

/** @type {Record<string, () => string>} */
const REASONS = {
  explicitAddress: () => t("host-page-reason-explicit-address"),
  openQuestion: () => t("host-page-reason-open-question"),
  roleMatch: () => t("host-page-reason-role-match"),
  capabilityMatch: () => t("host-page-reason-capability-match"),
  topicPlan: () => t("host-page-reason-topic-plan"),
  safetyFallback: () => t("host-page-reason-safety-fallback"),
  manualOverride: () => t("host-page-reason-manual-override"),
  longestSilent: () => t("host-page-reason-longest-silent"),
  timeout: () => t("host-page-reason-timeout"),
  raisedHand: () => t("host-page-reason-raised-hand"),
};

/** @type {Record<string, (name: string) => string>} */
const DOINGS = {
  joined: (name) => t("host-page-joined", { name }),
  droppedOut: (name) => t("host-page-dropped-out", { name }),
  resumed: (name) => t("host-page-resumed", { name }),
  left: (name) => t("host-page-left", { name }),
  refuse: (name) => t("host-page-passed", { name }),
  failure: (name) => t("host-page-lost-turn", { name }),
};

/** @param {import("../talk.js").Talk} talk */
export function recordView(talk) {
  const node = element("ol", { class: "record", "aria-live": "polite", "aria-label": t("host-page-record") });
  /** @type {Map<string | undefined, string>} */
  const reasons = new Map();
  let store = talk.store;
  let shown = 0;

  function update() {
    if (store !== talk.store) {
      store = talk.store;
      shown = 0;
      node.replaceChildren();
    }
    if (shown === store.records.length) return;
    const isAtTheEnd = node.scrollHeight - node.scrollTop - node.clientHeight < 60;
    for (const entry of store.records.slice(shown)) {
      if (entry.kind === "decision") reasons.set(entry.decision.decisionId, entry.decision.reasonCode);
      node.append(itemOf(entry, reasons) ?? "");
    }
    shown = store.records.length;
    if (isAtTheEnd) node.scrollTop = node.scrollHeight;
  }
  return { node, update };
}

/**
 * @param {Entry} entry
 * @param {Map<string | undefined, string>} reasons By decision.
 */
function itemOf(entry, reasons) {
  const aside = (/** @type {string} */ text) => element("li", { class: "aside" }, text);
  if (entry.kind === "decision") return null;
  if (entry.kind === "presence") return aside(DOINGS[entry.movement](entry.participant.name));
  const { event } = entry;
  const text = textOf(event);
  if (!text) return event.decisionId && event.act in DOINGS ? aside(DOINGS[event.act](event.sender.name)) : null;
  if (event.notice) return aside(text);
  const code = reasons.get(event.decisionId);
  const reason = event.private ? t("host-page-private") : code && (REASONS[code]?.() ?? code);
  const item = element("li", { class: "line", "data-kind": event.sender.kind },
    element("strong", {}, element("bdi", {}, event.sender.name)),
    reason && element("small", {}, reason),
    element("p", {}, element("bdi", {}, text)));
  item.style.setProperty("--colour", usualColour(event.sender));
  return item;
}
