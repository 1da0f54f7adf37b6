// Asks robots of this venue, or a Matrix user, into a conversation.

import { avatar } from "./avatar.js";
import { perform } from "./commands.js";
import { VERBATIM, checkbox, field, note, select, submitButton } from "./controls.js";
import { complain } from "./notices.js";
import { openSheet, sheetForm } from "./sheet.js";
import { state } from "./state.js";
import { h } from "./view.js";
import { dotted, t } from "./words.js";

/** @import {Conversation, Status} from "./types.js" */

/**
 * @param {Status} status
 * @param {Conversation} talk
 */
export function invite(status, talk) {
  openSheet(t(`Invite to ${talk.id}`, `${talk.id} に招待`), () => [
    h("h3", {}, t("Robots at this venue", "この会場のロボット")),
    robotsForm(state.status ?? status, talk),
    h("h3", {}, t("A person or a venue on Matrix", "Matrix のユーザーや会場")),
    status.link
      ? userForm(talk)
      : note(t("This venue is on the LAN only, so it has no room.",
        "この会場は LAN のみで動いているため、ルームがありません。")),
  ]);
}

/**
 * @param {Status} status
 * @param {Conversation} talk
 */
function robotsForm({ devices, conversations }, talk) {
  /** @param {string} agent */
  const placesOf = (agent) =>
    conversations.filter(({ agents }) => agents.some((it) => it.participant.id === agent)).map(({ id }) => id);
  const robots = devices.filter(({ agent, state, isVisitor }) =>
    state === "connected" && !isVisitor && !placesOf(agent).includes(talk.id));
  if (robots.length === 0) return note(t("No other robot is connected.", "ほかに接続中のロボットはいません。"));
  /** @type {[string, string][]} */
  const seats = talk.seats.filter(({ holder }) => !holder).map(({ name, role }) => [name, dotted(name, role)]);

  /** @param {Record<string, string>} fields */
  async function submit(fields) {
    const agents = robots.map(({ agent }) => agent).filter((agent) => fields[`robot ${agent}`]);
    if (agents.length === 0) complain(t("Choose a robot first.", "ロボットを選んでください。"));
    for (const agent of agents) {
      const place = { conversation: talk.id, seat: fields[`seat ${agent}`] || null, only: Boolean(fields.only) };
      if (!(await perform({ command: "inviteAgent", agent, ...place }, { done: invited() }))) return false;
    }
    return agents.length > 0;
  }

  return sheetForm(submit,
    h("ul.list", {}, robots.map(({ agent, name }) =>
      h("li.row.invitee", { key: agent },
        checkbox(`robot ${agent}`, [
          avatar({ id: agent, name }),
          h("span.grow", {}, h("strong", {}, name), h("small", {}, dotted(...placesOf(agent)))),
        ]),
        seats.length > 0 && select({ name: `seat ${agent}`, "aria-label": t(`Seat of ${name}`, `${name}の席`) },
          [["", t("Any seat", "おまかせ")], ...seats])))),
    checkbox("only", t("Take them out of their other conversations", "ほかの会話からは退出させる"), true),
    submitButton(t("Invite robots", "ロボットを招待する")));
}

/** @param {Conversation} talk */
function userForm(talk) {
  /** @param {Record<string, string>} fields */
  function submit({ user, moderator }) {
    const guest = { user: user.normalize("NFKC").trim(), moderator: Boolean(moderator) };
    return perform({ command: "inviteUser", conversation: talk.id, ...guest }, { done: invited(), timeoutMs: 30_000 });
  }
  const input = { name: "user", required: true, placeholder: "@alice:example.org", inputmode: "email", ...VERBATIM };
  return sheetForm(submit,
    field(t("Matrix ID", "Matrix ID"), h("input", input)),
    checkbox("moderator", t("As a moderator, who may steer the talk", "モデレーターにする（会話を操作できます）")),
    submitButton(t("Invite user", "ユーザーを招待する"), "plain"));
}

function invited() {
  return t("Invited.", "招待しました。");
}
