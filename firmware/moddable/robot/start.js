import config from "mod/config";
import Modules from "modules";

import { Ghost } from "../core/ghost.js";
import { Link } from "../core/link.js";
import { sentences } from "../core/sentences.js";
import { Shell } from "../core/shell.js";
import { offerBluetooth } from "./bluetooth.js";
import { locate } from "./discovery.js";
import { greet } from "./identity.js";
import { notice } from "./notices.js";
import { Presence } from "./presence.js";
import { keepInvitation, keptInvitation } from "./stored.js";
import { after, attempt, dial, log } from "./system.js";

/**
 * Wires the core to the robot, and connects.
 * @param {Body} body
 */
export function start(body) {
  const settings = { ...config.talk, ...keptInvitation() };
  const think = Modules.has("talk-ghost") ? Modules.importNow("talk-ghost") : undefined;
  const greeting = greet(settings, think !== undefined);
  const presence = new Presence(body);

  /** @type {(ja: string, en: string) => string} */
  const worded = (ja, en) => (settings.language !== "en" && body.canShow(ja) ? ja : en);

  /** @param {LinkStatus} status */
  function onStatus(status) {
    const { ja, en } = notice(status, greeting.card.agentId);
    presence.notify("link", worded(ja, en));
  }

  /** @param {GatewayFrame} frame */
  function onFrame(frame) {
    shell.receive(frame);
    ghost?.receive(frame);
    if (frame.type === "react") presence.react(frame.reaction, frame.yawDegrees);
  }

  const link = new Link(greeting, { locate: () => locate(settings), dial, after, log, onStatus, onFrame });
  /** @type {Send} */
  const send = (frame) => link.send(frame);
  const shell = new Shell({ send, after, split: sentences, say: body.say, stage: presence });
  const ghost = think && new Ghost(greeting.sessionNonce, { think, send, log });

  /** @param {Invited} invited */
  function onInvited({ gateway, joinCode }) {
    attempt(() => keepInvitation({ gateway, joinCode }));
    Object.assign(settings, { gateway, joinCode });
    link.startOver(joinCode || undefined);
  }

  onStatus("offline");
  /** @type {BluetoothHook["notify"]} */
  const notify = (ja, en) => presence.notify("bluetooth", worded(ja, en));
  attempt(() => offerBluetooth({ body, card: greeting.card, settings, notify, onInvited }));
  // However the first try at Wi-Fi ends: the router may come up after the robot.
  const connect = () => link.connect();
  Promise.resolve(body.networkReady).then(connect, connect);
}
