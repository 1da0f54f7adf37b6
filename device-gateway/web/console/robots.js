// The venue's robots: those in trouble, those that ask to be let in, and all the rest.

import { kindName, troubles, wayBack } from "./advice.js";
import { avatar } from "./avatar.js";
import { perform } from "./commands.js";
import { button, card, iconButton, note, pill } from "./controls.js";
import { joinCodeCard } from "./join-code.js";
import { usageCard } from "./minds.js";
import { announce } from "./notices.js";
import { editRobot, ghostName, revoke } from "./robot-settings.js";
import { state } from "./state.js";
import { h } from "./view.js";
import { dotted, t } from "./words.js";

/** @import {Device, Status} from "./types.js" */

/** A test waits for the next silence, and answers once the robot has spoken. */
const TEST_TIMEOUT_MS = 90_000;

/** @param {Status} status */
export function robotsPanel(status) {
  const pending = status.devices.filter(({ state }) => state === "pending");
  const admitted = status.devices.filter(({ state }) => state !== "pending");
  const troubled = troubles(status);
  const connected = admitted.filter(({ state }) => state === "connected").length;
  const count = pill(t("console-connected-count", { connected, total: admitted.length }));
  const isAdvised = (/** @type {Device} */ { agent }) => troubled.some(({ id }) => id === agent);
  return [
    pending.length > 0 && card(t("console-waiting-for-approval"), pill(String(pending.length), "warn"),
      h("ul.list", {}, pending.map(newcomer))),
    troubled.length > 0 && card(t("console-needs-a-hand"), pill(String(troubled.length), "bad"),
      h("ul.list", {}, troubled.map(({ id, name, what, advice, adviceLang }) =>
        h("li.trouble", { key: id },
          h("div.row", {},
            avatar({ id, name }, "offline"),
            h("div.grow", {}, h("strong", {}, name), note(what))),
          h("p.advice", { lang: adviceLang }, advice))))),
    card(t("console-robots-here"), admitted.length > 0 && count,
      h("ul.list", {}, admitted.map((device) => robot(status, device, isAdvised(device)))),
      admitted.length === 0 && note(t("console-robots-empty"))),
    usageCard(status.ghosts),
    joinCodeCard(),
  ];
}

/** @param {Device} device */
export function newcomer(device) {
  const { agent, name } = device;
  async function approve() {
    if (!(await perform({ command: "approve", agent }))) return;
    const given = state.status?.devices.find((it) => it.agent === agent)?.name ?? name;
    announce(given === name
      ? t("console-name-is-in", { name })
      : t("console-in-as", { name, given }));
  }
  return h("li", { key: agent },
    h("div.row", {},
      avatar({ id: agent, name }),
      h("div.grow", {}, h("strong", {}, name), note(dotted(agent, kindName(device))))),
    h("div.actions", {},
      button(t("console-turn-away"), () => revoke(device), { label: t("console-turn-away-label", { name }) }),
      button(t("console-approve"), approve,
        { icon: "check", look: "primary", label: t("console-approve-name", { name }) })));
}

/**
 * @param {Status} status
 * @param {Device} device
 * @param {boolean} isAdvised
 */
function robot(status, device, isAdvised) {
  const { agent, name, ghost, settings } = device;
  const isHere = device.state === "connected";
  const mind = ghost ? ghostName(ghost) : t("console-no-ghost-yet");
  return h("li.robot", { key: agent },
    h("div.row.member", {},
      avatar({ id: agent, name }, isHere ? "available" : "offline"),
      h("div.grow", {},
        h("strong", {}, name),
        note(kindName(device)),
        note(dotted(isHere ? mind : t("console-offline"), settings.voice))),
      isHere && device.hasShell &&
        iconButton("sound", t("console-test-name", { name }), () => test(device), { caption: t("console-test") }),
      device.isVisitor
        ? iconButton("close", t("console-remove-label", { name }), () => revoke(device),
          { caption: t("console-remove") })
        : iconButton("settings", t("console-settings-of-name", { name }), () => editRobot(device, status.offer),
          { caption: t("console-settings") })),
    !isHere && !isAdvised && note(wayBack(device)));
}

/** @param {Device} device */
export function test({ agent, name }) {
  const done = t("console-name-has-spoken", { name });
  const outcome = perform({ command: "testRobot", agent }, { done, timeoutMs: TEST_TIMEOUT_MS });
  announce(t("console-test-waiting", { name }));
  return outcome;
}
