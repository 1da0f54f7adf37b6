import config from "mod/config";
import Modules from "modules";

import { Ghost } from "../core/ghost.js";
import { Link } from "../core/link.js";
import { sentences } from "../core/sentences.js";
import { Shell } from "../core/shell.js";
import { offerBluetooth } from "./bluetooth.js";
import { locate } from "./discovery.js";
import { greet } from "./identity.js";
import { listen } from "./listening.js";
import { Meeting } from "./meeting.js";
import { CANNOT_SIGN, notice, SEARCHING, STARTING } from "./notices.js";
import { Presence } from "./presence.js";
import { Signer } from "./signing.js";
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
  const ghost = think && new Ghost(greeting.sessionNonce, { think, sign, send, log });

  showStatus();
  if (settings.shake !== false) meeting.watch(send);
  // An invitation is to dial a gateway, which a listening robot does not do.
  if (!settings.listen) {
    /** @type {BluetoothHook["notify"]} */
    const notify = (ja, en) => presence.notify("bluetooth", { ja, en });
    attempt(() => offerBluetooth({ body, card, settings, notify, onInvited }));
  }

  const begin = () =>
    attempt(() =>
      settings.listen ? listen(settings, card, (socket) => link.accept(socket), onIdleNotice) : link.connect(),
    );
  // However the first try at Wi-Fi ends: the router may come up after the robot.
  Promise.resolve(body.networkReady).then(begin, begin);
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
    const signer = new Signer(card.agentId);
    card.publicKey = signer.publicKey;
    return (event) => signer.sign(event);
  } catch (error) {
    log(`cannot sign: ${error}`);
    presence.tell(CANNOT_SIGN);
    return undefined;
  }
}
