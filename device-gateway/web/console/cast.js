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
  available: ["Ready", "待機中"],
  speaking: ["Has the floor", "話す番"],
  listening: ["Listening", "聞いています"],
  muted: ["Muted", "ミュート中"],
  offline: ["Dropped out", "切断"],
};

/**
 * @param {Status} status
 * @param {Conversation} talk
 */
export function castCard(status, talk) {
  const empty = names(talk.seats.filter(({ holder }) => !holder));
  const action = button(t("Invite", "招待"), () => invite(status, talk), { icon: "plus", look: "quiet" });
  return card(t("Participants", "参加者"), talk.phase !== "ended" && action,
    h("ul.list", {}, talk.agents.flatMap((agent) => [member(talk, agent), claimOf(talk, agent)])),
    talk.agents.length === 0 &&
      note(t("Nobody is in yet. Invite a robot.", "まだ誰もいません。ロボットを招待しましょう。")),
    empty && note(t(`Empty seats: ${empty}`, `空いている席: ${empty}`)));
}

/**
 * @param {Conversation} talk
 * @param {Agent} agent
 */
function doing({ sounding }, { participant, state, isMuted, grant }) {
  if (state === "speaking" && sounding?.id === participant.id) return t("Speaking", "話しています");
  if (state !== "muted" || isMuted) return term(STATES, state);
  // The gateway calls these muted too, but unmuting would not give them a voice.
  return grant.canSpeak ? t("Silenced", "停止中") : t("May not speak", "発言の権限なし");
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
  const giveFloor = () =>
    steer(talk, { action: "next", agent: id }, t(`${name} has the floor.`, `${name}を指名しました。`));
  const mute = () => steer(talk, { action: isMuted ? "unmute" : "mute", agent: id }, isMuted
    ? t(`${name} may speak again.`, `${name}のミュートを解除しました。`)
    : t(`${name} is muted.`, `${name}をミュートしました。`));
  const muteLabel = isMuted ? t(`Unmute ${name}`, `${name}のミュートを解除`) : t(`Mute ${name}`, `${name}をミュート`);
  return h("li.row.member", { key: id, "data-state": agent.state },
    avatar(agent.participant, agent.state),
    h("div.grow", {},
      h("strong", {}, name, " ", h("small", {}, dotted(agent.seat !== name && agent.seat, agent.venue))),
      note(doing(talk, agent))),
    iconButton("floor", t(`Give ${name} the floor`, `${name}を指名する`), giveFloor,
      { caption: t("Floor", "指名"), disabled: !canSpeak }),
    iconButton("muted", muteLabel, mute,
      { caption: isMuted ? t("Unmute", "解除") : t("Mute", "ミュート"), isLit: isMuted, disabled: !canMute }),
    iconButton("grants", t(`Grants of ${name}`, `${name}の権限`), () => editGrants(talk, agent),
      { caption: t("Grants", "権限"), disabled: hasEnded }));
}
