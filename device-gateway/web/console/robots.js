// The venue's robots: those in trouble, those that ask to be let in, and all the rest.

import { kindName, troubles, wayBack } from "./advice.js";
import { avatar } from "./avatar.js";
import { perform } from "./commands.js";
import { button, card, iconButton, note, pill } from "./controls.js";
import { joinCodeCard } from "./join-code.js";
import { announce } from "./notices.js";
import { editRobot, ghostName, revoke } from "./robot-settings.js";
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
  const count = pill(t(`${connected} of ${admitted.length} connected`, `${admitted.length}台中 ${connected}台が接続`));
  const isAdvised = (/** @type {Device} */ { agent }) => troubled.some(({ id }) => id === agent);
  return [
    pending.length > 0 && card(t("Waiting for approval", "承認待ち"), pill(String(pending.length), "warn"),
      h("ul.list", {}, pending.map(newcomer))),
    troubled.length > 0 && card(t("Needs a hand", "対応が必要"), pill(String(troubled.length), "bad"),
      h("ul.list", {}, troubled.map(({ id, name, what, advice, adviceLang }) =>
        h("li.trouble", { key: id },
          h("div.row", {},
            avatar({ id, name }, "offline"),
            h("div.grow", {}, h("strong", {}, name), note(what))),
          h("p.advice", { lang: adviceLang }, advice))))),
    card(t("Robots here", "この会場のロボット"), admitted.length > 0 && count,
      h("ul.list", {}, admitted.map((device) => robot(status, device, isAdvised(device)))),
      admitted.length === 0 && note(t(
        "None yet. A robot that connects shows up here, and so does a phone that scans the stage's code.",
        "まだいません。ロボットが接続するか、スマホでステージの QR コードを読むと、ここに表示されます。",
      ))),
    joinCodeCard(),
  ];
}

/** @param {Device} device */
function newcomer(device) {
  const { agent, name } = device;
  const done = t(`${name} is in.`, `${name}を承認しました。`);
  return h("li", { key: agent },
    h("div.row", {},
      avatar({ id: agent, name }),
      h("div.grow", {}, h("strong", {}, name), note(dotted(agent, kindName(device))))),
    h("div.actions", {},
      button(t("Turn away", "断る"), () => revoke(device), { label: t(`Turn away ${name}`, `${name}を断る`) }),
      button(t("Approve", "承認"), () => perform({ command: "approve", agent }, { done }),
        { icon: "check", look: "primary", label: t(`Approve ${name}`, `${name}を承認`) })));
}

/**
 * @param {Status} status
 * @param {Device} device
 * @param {boolean} isAdvised
 */
function robot(status, device, isAdvised) {
  const { agent, name, ghost, settings } = device;
  const isHere = device.state === "connected";
  const mind = ghost ? ghostName(ghost) : t("No ghost yet", "ゴーストなし");
  return h("li.robot", { key: agent },
    h("div.row.member", {},
      avatar({ id: agent, name }, isHere ? "available" : "offline"),
      h("div.grow", {},
        h("strong", {}, name),
        note(kindName(device)),
        note(dotted(isHere ? mind : t("Offline", "オフライン"), settings.voice))),
      isHere && device.hasShell &&
        iconButton("sound", t(`Test ${name}`, `${name}をテスト`), () => test(device), { caption: t("Test", "テスト") }),
      device.isVisitor
        ? iconButton("close", t(`Remove ${name}`, `${name}を退出させる`), () => revoke(device),
          { caption: t("Remove", "退出") })
        : iconButton("settings", t(`Settings of ${name}`, `${name}の設定`), () => editRobot(device, status.offer),
          { caption: t("Settings", "設定") })),
    !isHere && !isAdvised && note(wayBack(device)));
}

/** @param {Device} device */
function test({ agent, name }) {
  const done = t(`${name} has spoken.`, `${name}が話しました。`);
  const outcome = perform({ command: "testRobot", agent }, { done, timeoutMs: TEST_TIMEOUT_MS });
  announce(t(`${name} will speak in the next silence.`, `会話の切れ目で${name}が話します。`));
  return outcome;
}
