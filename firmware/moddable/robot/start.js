// A module takes memory once it is imported, and most 0.x robots have only 110 kB. So what a robot may not need is
// imported where it is used.

import config from "mod/config";
import Modules from "modules";

import { Link } from "../core/link.js";
import { sentences } from "../core/sentences.js";
import { Shell } from "../core/shell.js";
import { locate } from "./discovery.js";
import { greet } from "./identity.js";
import { Meeting } from "./meeting.js";
import { CANNOT_SIGN, notice, SEARCHING, STARTING } from "./notices.js";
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
  const { card } = greeting;
  const presence = new Presence(body, settings.language);
  const meeting = new Meeting(body, presence);
  const sign = settings.sign ? signing(card, presence) : undefined;

  let idle = settings.listen ? STARTING : SEARCHING;
  /** @type {LinkStatus} */
  let status = "offline";
  const showStatus = () => presence.notify("link", status === "offline" ? idle : notice(status, card.agentId));

  /** @param {LinkStatus} latest */
  function onStatus(latest) {
    status = latest;
    showStatus();
  }

  /** @param {Words} words */
  function onIdleNotice(words) {
    idle = words;
    showStatus();
  }

  /** @param {GatewayFrame} frame */
  function onFrame(frame) {
    shell.receive(frame);
    ghost?.receive(frame);
    meeting.receive(frame);
    if (frame.type === "react") presence.react(frame.reaction, frame.yawDegrees);
  }

  /** @param {Invited} invited */
  function onInvited({ gateway, joinCode }) {
    attempt(() => keepInvitation({ gateway, joinCode }));
    Object.assign(settings, { gateway, joinCode });
    link.startOver(joinCode || undefined);
  }

  const finder = settings.listen ? undefined : () => locate(settings);
  const link = new Link(greeting, { locate: finder, dial, after, log, onStatus, onFrame });
  /** @type {Send} */
  const send = (frame) => link.send(frame);
  const shell = new Shell({ send, after, split: sentences, say: body.say, stage: presence });
  const ghost = think && new (Modules.importNow("core/ghost"))(greeting.sessionNonce, { think, sign, send, log });

  showStatus();
  const { shake = !body.shortOfMemory, bluetooth = !body.shortOfMemory } = settings;
  if (shake) meeting.watch(send);
  // An invitation is to dial a gateway, which a listening robot does not do.
  if (!settings.listen && bluetooth) attempt(() => takeInvitations(body, card, presence, onInvited));

  const begin = () =>
    attempt(() =>
      settings.listen
        ? Modules.importNow("robot/listening")(settings, card, (socket) => link.accept(socket), onIdleNotice)
        : link.connect(),
    );
  // However the first try at Wi-Fi ends: the router may come up after the robot.
  Promise.resolve(body.networkReady).then(begin, begin);
}

/**
 * Takes invitations by Bluetooth, or else logs why not.
 * @param {Body} body
 * @param {Card} card
 * @param {Presence} presence
 * @param {BluetoothHook["onInvited"]} onInvited
 */
function takeInvitations({ onTouch }, card, presence, onInvited) {
  if (!onTouch) return log("no Bluetooth invitations: there is no touch screen");
  if (!Modules.has("uartserver")) return log("no Bluetooth invitations: the firmware has no UART service");
  /** @type {BluetoothHook["notify"]} */
  const notify = (ja, en) => presence.notify("bluetooth", { ja, en });
  Modules.importNow("robot/bluetooth")({ onTouch, card, notify, onInvited });
}

/**
 * Puts the robot's key on its card and gives what signs with it, or else says why not.
 * @param {Card} card
 * @param {Presence} presence
 * @returns {Sign | undefined}
 */
function signing(card, presence) {
  try {
    if (!card.capabilities.ghost) throw new Error("the MOD has no ghost of its own");
    const signer = new (Modules.importNow("robot/signing"))(card.agentId);
    card.publicKey = signer.publicKey;
    return (event) => signer.sign(event);
  } catch (error) {
    log(`cannot sign: ${error}`);
    presence.tell(CANNOT_SIGN);
    return undefined;
  }
}
