// Links that admit friends' venues, joining by a friend's link, and those who knock.

import { language } from "../shared/language.js";
import { showCode } from "./code.js";
import { perform } from "./commands.js";
import { VERBATIM, button, card, field, form, note, submitButton } from "./controls.js";
import { askFirst } from "./sheet.js";
import { state } from "./state.js";
import { h } from "./view.js";
import { dotted, t } from "./words.js";

/** @import {Conversation, Knocker, Link, OpenLink, Status} from "./types.js" */

/** The homeserver may keep an account waiting for its turn. */
const PATIENCE = { timeoutMs: 60_000 };

/** @param {Status} status */
export function knockCount({ conversations }) {
  return conversations.flatMap(({ knocks }) => knocks).length;
}

/** @param {Status} status */
export function friendsCard({ link, conversations }) {
  if (!link) return null;
  const rooms = conversations.filter(({ origin }) => origin !== "invited");
  return card(t("console-friends"), null,
    h("ul.list", {},
      conversations.flatMap((talk) => talk.knocks.map((knocker) => knockOf(talk, knocker))),
      rooms.flatMap((talk) => talk.links.map((open) => linkOf(talk, open)))),
    h("div.actions", {}, rooms.map((talk) => linkButton(talk, rooms.length > 1))),
    joinForm());
}

/**
 * @param {Conversation} talk
 * @param {boolean} namesIt
 */
export function linkButton({ id }, namesIt) {
  async function make() {
    /** @type {{made?: Link & OpenLink}} */
    const answer = {};
    await perform({ command: "makeLink", conversation: id }, { ...PATIENCE, onAnswer: (made) => (answer.made = made) });
    if (!answer.made) return;
    const about = t("console-friend-link-hint", { until: dateOf(answer.made.expiresUnixMs) });
    const { made } = answer;
    const isOpen = () => state.status?.conversations.some(({ links }) => links.some((open) => open.id === made.id));
    showCode(t("console-friend-link-title", { id }), () => (isOpen() ? made : null), about);
  }
  const words = namesIt ? t("console-make-a-link-to", { id }) : t("console-make-a-link");
  return button(words, make);
}

export function joinForm() {
  /**
   * @param {Record<string, string>} fields
   * @param {HTMLFormElement} element
   */
  async function join({ link }, element) {
    const done = t("console-follow-done");
    if (await perform({ command: "follow", room: link.normalize("NFKC") }, { done })) element.reset();
  }
  const input = { name: "link", required: true, placeholder: "stackchan://join/…", ...VERBATIM };
  return form(join,
    field(t("console-a-friends-link"), h("input", input), t("console-a-friends-link-hint")),
    submitButton(t("console-join-friend"), "plain"));
}

/**
 * @param {Conversation} talk
 * @param {Knocker} knocker
 */
function knockOf({ id }, { user, reason, hasASpentLink }) {
  /**
   * @param {string} command
   * @param {string} done
   */
  const answer = (command, done) => () => perform({ command, conversation: id, user }, { done, ...PATIENCE });
  const name = user;
  return h("li.claim", { key: `knock ${id} ${user}` },
    h("p.advice", {}, t("console-knocks", { user, id })),
    reason && note(reason),
    hasASpentLink && note(t("console-spent-link")),
    h("div.actions", {},
      button(t("console-say-no"), answer("turnAway", t("console-said-no-to-name", { name })),
        { label: t("console-say-no-to-name", { name }) }),
      button(t("console-say-yes"), answer("inviteUser", t("console-said-yes-to-name", { name })),
        { icon: "check", look: "primary", label: t("console-say-yes-to-name", { name }) })));
}

/**
 * @param {Conversation} talk
 * @param {OpenLink} link
 */
function linkOf(talk, { id, expiresUnixMs, admitted }) {
  const revoke = () =>
    askFirst({
      title: t("console-revoke-link-title", { id }),
      consequence: t("console-revoke-link-consequence"),
      verb: t("console-revoke-link"),
    }, () => perform({ command: "revokeLink", id }));
  return h("li", { key: `link ${id}` },
    h("div.row", {},
      h("strong.grow", {}, t("console-link-named", { id })),
      button(t("console-revoke-link"), revoke, { label: t("console-revoke-link-label", { id }) })),
    note(dotted(talk.id, t("console-link-until", { until: dateOf(expiresUnixMs) }), ...admitted)));
}

/** @param {number} unixMs */
function dateOf(unixMs) {
  return new Date(unixMs).toLocaleString(language(), { dateStyle: "medium", timeStyle: "short" });
}
