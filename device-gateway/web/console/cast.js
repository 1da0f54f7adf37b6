// Who is in the conversation, with the floor, mute and grants of each.

import { avatar } from "./avatar.js";
import { claimOf } from "./claims.js";
import { canSteer, steer } from "./commands.js";
import { button, card, iconButton, note } from "./controls.js";
import { editGrants } from "./grants.js";
import { invite } from "./invite.js";
import { h } from "./view.js";
import { dotted, names, t, term } from "./words.js";

/** @import {Agent, Conversation, Status} from "./types.js" */

/** @type {import("./words.js").Glossary} */
const STATES = {
  available: () => t("console-agent-available"),
  speaking: () => t("console-agent-speaking"),
  listening: () => t("console-agent-listening"),
  muted: () => t("console-agent-muted"),
  offline: () => t("console-agent-offline"),
};

/**
 * @param {Status} status
 * @param {Conversation} talk
 */
export function castCard(status, talk) {
  const empty = names(talk.seats.filter(({ holder }) => !holder));
  const action = button(t("console-invite"), () => invite(status, talk), { icon: "plus", look: "quiet" });
  return card(t("console-participants"), talk.phase !== "ended" && action,
    h("ul.list", {}, talk.agents.flatMap((agent) => [member(talk, agent), claimOf(talk, agent)])),
    talk.agents.length === 0 && note(t("console-cast-empty")),
    empty && note(t("console-empty-seats", { empty })));
}

/** @param {Agent} agent */
function doing({ state, isThinking, isMuted, grant }) {
  if (isThinking) return t("console-agent-thinking");
  if (state !== "muted" || isMuted) return term(STATES, state);
  // The gateway calls these muted too, but unmuting would not give them a voice.
  return grant.canSpeak ? t("console-silenced") : t("console-may-not-speak");
}

/**
 * @param {Conversation} talk
 * @param {Agent} agent
 */
function member(talk, agent) {
  const { id, name } = agent.participant;
  const [isHome, hasEnded] = [talk.hosting === "home", talk.phase === "ended"];
  const { isMuted } = agent;
  const canSpeak = canSteer(talk) && agent.state !== "muted" && agent.state !== "offline";
  const canMute = !hasEnded && (isHome || !agent.venue);
  const giveFloor = () => steer(talk, { action: "next", agent: id }, t("console-floor-given", { name }));
  const mute = () => steer(talk, { action: isMuted ? "unmute" : "mute", agent: id }, isMuted
    ? t("console-name-may-speak-again", { name })
    : t("console-name-is-muted", { name }));
  const muteLabel = isMuted ? t("console-unmute-name", { name }) : t("console-mute-name", { name });
  return h("li.row.member", { key: id, "data-state": agent.state },
    avatar(agent.participant, agent.isThinking ? "available" : agent.state),
    h("div.grow", {},
      h("strong", {}, name, " ", h("small", {}, dotted(agent.seat !== name && agent.seat, agent.venue))),
      note(doing(agent))),
    iconButton("floor", t("console-give-name-the-floor", { name }), giveFloor,
      { caption: t("console-floor"), disabled: !canSpeak }),
    iconButton("muted", muteLabel, mute,
      { caption: isMuted ? t("console-unmute") : t("console-mute"), isLit: isMuted, disabled: !canMute }),
    iconButton("grants", t("console-grants-of-name", { name }), () => editGrants(talk, agent),
      { caption: t("console-grants"), disabled: hasEnded }));
}
