// Invites a robot over Bluetooth, so that nobody types an address.

import { chooseRobot, hasWebBluetooth, invite } from "../../shared/bluetooth.js";
import { button, note } from "../controls.js";
import { change, state } from "../state.js";
import { h } from "../view.js";
import { t } from "../words.js";

/** @import {Device, Settings} from "../types.js" */
/** @typedef {{tone: "plain" | "good" | "bad", text: string}} Report */

/** A robot that is on the Wi-Fi has connected by then. */
const ARRIVAL_MS = 20_000;
/** To a robot, these mean the robot itself. */
const LOOPBACK = /^(localhost|127\.[\d.]+|0\.0\.0\.0|\[::1?\])$/;

/** @type {Record<string, (name: string) => string>} */
const FAILURES = {
  untouched: (name) => t("console-bluetooth-untouched", { name }),
  refused: (name) => t("console-bluetooth-refused", { name }),
  busy: (name) => t("console-bluetooth-busy", { name }),
  foreign: (name) => t("console-bluetooth-foreign", { name }),
  lost: (name) => t("console-bluetooth-lost", { name }),
};

/** @type {((devices: Device[]) => Report) | null} It is asked at each drawing, and so follows the gateway's list. */
let report = null;
/** @type {AbortController | null} */
let underWay = null;

/**
 * @param {Settings} settings
 * @param {Device[]} devices
 */
export function bluetoothPart({ robotUrl }, devices) {
  const obstacle = obstacleTo(robotUrl);
  const now = report?.(devices);
  return h("section.stack", { "aria-label": t("console-bluetooth-heading") },
    h("h3", {}, t("console-bluetooth-heading")),
    note(t("console-bluetooth-about")),
    obstacle
      ? h("p.advice", {}, obstacle)
      : button(t("console-bluetooth-invite"), () => chooseAndInvite(robotUrl), { disabled: underWay !== null }),
    h("p.outcome", { role: "status", "data-tone": now?.tone }, now?.text),
    underWay && button(t("console-bluetooth-withdraw"), () => underWay?.abort(), { look: "quiet" }));
}

/** @param {string} gateway */
function obstacleTo(gateway) {
  const { hostname, port } = new URL(gateway);
  if (LOOPBACK.test(hostname)) return t("console-bluetooth-loopback");
  if (!isSecureContext) return t("console-bluetooth-insecure", { url: `http://localhost:${port || 80}/console` });
  return hasWebBluetooth ? null : t("console-bluetooth-no-browser");
}

/** @param {string} gateway */
async function chooseAndInvite(gateway) {
  const robot = await chooseRobot();
  if (robot === "none") return tell("plain", t("console-bluetooth-none"));
  if (robot === "unavailable") return tell("bad", t("console-bluetooth-unavailable"));

  const name = robot.name || t("console-bluetooth-nameless");
  const { signal } = (underWay = new AbortController());
  tell("plain", t("console-bluetooth-sending", { name }));
  const onWaiting = () => tell("plain", t("console-bluetooth-waiting", { name, host: new URL(gateway).host }));
  const answer = await invite(robot, { gateway, joinCode: state.joinCode ?? "" }, { onWaiting, signal })
    .finally(() => (underWay = null));

  if (answer.end === "taken") return follow(name, answer.agentId);
  if (signal.aborted) return tell("plain", t("console-bluetooth-withdrawn", { name }));
  tell("bad", FAILURES[answer.end](name));
}

/**
 * Only the gateway knows whether a robot that took its invitation has come.
 * @param {string} name
 * @param {string} agentId
 */
function follow(name, agentId) {
  const dueAt = performance.now() + ARRIVAL_MS;
  report = (devices) => {
    const device = devices.find(({ agent }) => agent === agentId);
    if (device?.state === "connected") return { tone: "good", text: t("console-bluetooth-connected", { name }) };
    if (device?.state === "pending") return { tone: "plain", text: t("console-bluetooth-pending", { name }) };
    if (performance.now() < dueAt) return { tone: "plain", text: t("console-bluetooth-taken", { name }) };
    return { tone: "bad", text: t("console-bluetooth-absent", { name }) };
  };
  change({});
}

/**
 * @param {Report["tone"]} tone
 * @param {string} text
 */
function tell(tone, text) {
  report = () => ({ tone, text });
  change({});
}
