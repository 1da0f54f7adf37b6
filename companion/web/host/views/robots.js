// The robots that the phone dials, and the form that adds one.

import { usualColour } from "../../../../device-gateway/web/shared/colours.js";
import { element, setText } from "../../../../device-gateway/web/shared/dom.js";
import { socketAddress } from "../address.js";
import { MOST_ROBOTS } from "../talk.js";
import { t } from "../words.js";

/** @import { Line } from "../line.js" */
/** @import { Talk } from "../talk.js" */

/** @type {Record<Line["state"], () => string>} */
const LINKS = {
  dialling: () => t("host-page-dialling"),
  connected: () => t("host-page-connected"),
  unreachable: () => (location.protocol === "https:" ? t("host-page-blocked") : t("host-page-unreachable")),
  blocked: () => t("host-page-blocked"),
  needsCode: () => t("host-page-needs-code"),
  wrongCode: () => t("host-page-wrong-code"),
  takenOver: () => t("host-page-taken-over"),
  sameId: () => t("host-page-same-id"),
  badHello: () => t("host-page-bad-hello"),
  flood: () => t("host-page-flood"),
};
const VERBATIM = { autocapitalize: "off", autocomplete: "off", autocorrect: "off", spellcheck: "false" };

/**
 * @param {Talk} talk
 * @param {(control: {action: string, agent: string}) => void} steer
 */
export function robotsView(talk, steer) {
  const list = element("ul", { class: "robots" });
  const form = addingForm(talk);
  const fold = element("details", { open: talk.lines.length < 2 }, element("summary", {}, t("host-page-add")), form);
  /** @type {Map<Line, ReturnType<typeof row>>} */
  const rows = new Map();
  let connected = 0;

  function update() {
    for (const [line, { node }] of rows) {
      if (talk.lines.includes(line)) continue;
      node.remove();
      rows.delete(line);
    }
    for (const line of talk.lines) {
      const shown = rows.get(line) ?? row(talk, line, steer);
      if (!rows.has(line)) list.append(shown.node);
      rows.set(line, shown);
      shown.update();
    }
    const before = connected;
    connected = talk.lines.filter(({ contact }) => contact.robot).length;
    if (before < 2 && connected >= 2) fold.open = false;
  }
  return { node: element("section", { "aria-label": t("host-page-robots") }, list, fold), update };
}

/**
 * @param {Talk} talk
 * @param {Line} line
 * @param {(control: {action: string, agent: string}) => void} steer
 */
function row(talk, line, steer) {
  const member = () => talk.status.agents.find(({ participant }) => participant.id === line.contact.robot?.id);
  const tell = (/** @type {string} */ action) => steer({ action, agent: line.contact.robot?.id ?? "" });
  const name = element("strong");
  const state = element("small");
  const next = element("button", { onclick: () => tell("next") }, t("host-page-next"));
  const mute = element("button", { onclick: () => tell(member()?.isMuted ? "unmute" : "mute") });
  const again = element("button", { onclick: () => talk.redial(line) }, t("host-page-dial-again"));
  const remove = element("button", { onclick: () => talk.remove(line) }, t("host-page-remove"));
  const node = element("li", {}, element("p", {}, name, state), element("div", {}, next, mute, again, remove));

  function update() {
    const { robot, url, hasOwnGhost } = line.contact;
    const isHere = line.state === "connected" && !talk.stoppedBy;
    const agent = isHere ? member() : undefined;
    setText(name, robot?.name ?? new URL(url).host);
    const words = [doing(agent) ?? LINKS[line.state](), isHere && !hasOwnGhost && t("host-page-scripted")];
    setText(state, !talk.stoppedBy && words.filter(Boolean).join(" · "));
    setText(mute, agent?.isMuted ? t("host-page-unmute") : t("host-page-mute"));
    next.hidden = mute.hidden = !agent;
    again.hidden = isHere || line.state === "dialling" || talk.stoppedBy !== null;
    remove.hidden = talk.stoppedBy === "otherTab";
    node.dataset.state = talk.stoppedBy ? "stopped" : line.state;
    if (robot) node.style.setProperty("--colour", usualColour(robot));
  }
  return { node, update };
}

/** @param {import("../types.js").Status["agents"][number] | undefined} agent */
function doing(agent) {
  if (agent?.isMuted) return t("host-page-muted");
  if (agent?.state !== "speaking") return null;
  return agent.isThinking ? t("host-page-thinking") : t("host-page-speaking");
}

/** @param {Talk} talk */
function addingForm(talk) {
  // A robot that has served the page says so.
  const server = talk.lines.length === 0 && Reflect.get(window, "stackchanRobot");
  const address = element("input", { required: true, placeholder: "midori.local", value: server, ...VERBATIM });
  const code = element("input", { placeholder: "xxxx-xxxx-xxxx", ...VERBATIM });
  const problem = element("p", { class: "problem", role: "alert" });

  /** @param {SubmitEvent} event */
  function onsubmit(event) {
    event.preventDefault();
    const url = socketAddress(address.value);
    const isNew = talk.lines.every(({ contact }) => contact.url !== url);
    if (!url) return setText(problem, t("host-page-bad-address"));
    if (isNew && talk.lines.length >= MOST_ROBOTS) return setText(problem, t("host-page-most", { most: MOST_ROBOTS }));
    talk.add({ url, code: code.value.trim() });
    address.value = code.value = "";
    setText(problem, "");
  }
  return element("form", { class: "adding", onsubmit },
    element("p", {}, t("host-page-add-hint")),
    element("label", {}, t("host-page-address"), address),
    element("label", {}, t("host-page-code"), code),
    element("button", { class: "primary" }, t("host-page-dial")),
    problem);
}
