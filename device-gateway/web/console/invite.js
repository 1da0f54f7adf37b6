// Asks robots of this venue, or a Matrix user, into a conversation.

import { avatar } from "./avatar.js";
import { perform } from "./commands.js";
import { VERBATIM, checkbox, field, note, select, submitButton } from "./controls.js";
import { linkButton } from "./friends.js";
import { announce, complain } from "./notices.js";
import { openSheet, sheetForm } from "./sheet.js";
import { state } from "./state.js";
import { h } from "./view.js";
import { dotted, names, t } from "./words.js";

/** @import {Conversation, Status} from "./types.js" */

const JOIN_PATIENCE_MS = 8000;
const LOOK_MS = 100;

/**
 * @param {Status} status
 * @param {Conversation} talk
 */
export function invite(status, talk) {
  openSheet(t("console-invite-title", { id: talk.id }), () => [
    h("h3", {}, t("console-robots-at-this-venue")),
    robotsForm(state.status ?? status, talk),
    h("h3", {}, t("console-invite-on-matrix")),
    status.link && h("div.actions", {}, linkButton(talk, false)),
    status.link ? userForm(talk) : note(t("console-invite-lan-only")),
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
  if (robots.length === 0) return note(t("console-invite-no-robots"));
  /** @type {[string, string][]} */
  const seats = talk.seats.filter(({ holder }) => !holder).map(({ name, role }) => [name, dotted(name, role)]);

  /** @param {Record<string, string>} fields */
  async function submit(fields) {
    const agents = robots.map(({ agent }) => agent).filter((agent) => fields[`robot ${agent}`]);
    if (agents.length === 0) complain(t("console-choose-a-robot-first"));
    const seatOf = (/** @type {string} */ agent) => fields[`seat ${agent}`] || null;
    // Those for any seat come last, or they would take one that is meant for another.
    agents.sort((a, b) => Number(!seatOf(a)) - Number(!seatOf(b)));
    for (const agent of agents) {
      const place = { conversation: talk.id, seat: seatOf(agent), only: Boolean(fields.only) };
      const name = robots.find((robot) => robot.agent === agent)?.name ?? agent;
      const isInvited = await perform({ command: "inviteAgent", agent, ...place });
      if (!isInvited || !(await hasJoined(talk.id, agent))) {
        complain(t("console-stays-where-it-was", { name }));
        return false;
      }
    }
    const joined = names(robots.filter(({ agent }) => agents.includes(agent)));
    if (joined) announce(t("console-have-joined", { joined, id: talk.id }));
    return agents.length > 0;
  }

  return sheetForm(submit,
    h("ul.list", {}, robots.map(({ agent, name }) =>
      h("li.row.invitee", { key: agent },
        checkbox(`robot ${agent}`, [
          avatar({ id: agent, name }),
          h("span.grow", {}, h("strong", {}, name), h("small", {}, dotted(...placesOf(agent)))),
        ]),
        seats.length > 0 && select({ name: `seat ${agent}`, "aria-label": t("console-seat-of-name", { name }) },
          [["", t("console-any-seat")], ...seats])))),
    checkbox("only", t("console-invite-only"), true),
    submitButton(t("console-invite-robots")));
}

/** @param {Conversation} talk */
function userForm(talk) {
  /** @param {Record<string, string>} fields */
  function submit({ user, moderator }) {
    const guest = { user: user.normalize("NFKC").trim(), moderator: Boolean(moderator) };
    const done = t("console-invited");
    return perform({ command: "inviteUser", conversation: talk.id, ...guest }, { done, timeoutMs: 30_000 });
  }
  const input = { name: "user", required: true, placeholder: "@alice:example.org", inputmode: "email", ...VERBATIM };
  return sheetForm(submit,
    field(t("console-matrix-id"), h("input", input)),
    checkbox("moderator", t("console-invite-moderator")),
    submitButton(t("console-invite-user"), "plain"));
}

/**
 * An invitation is no more than that, until the robot takes it up.
 * @param {string} id
 * @param {string} agent
 */
async function hasJoined(id, agent) {
  const isIn = () =>
    state.status?.conversations.some((it) => it.id === id && it.agents.some(({ participant }) => participant.id === agent));
  const deadline = performance.now() + JOIN_PATIENCE_MS;
  while (!isIn() && performance.now() < deadline) await new Promise((resolve) => setTimeout(resolve, LOOK_MS));
  return isIn();
}
