// The open requests, and the moves that the operator may make in them.

import { canSteer, lookUp, steer } from "./commands.js";
import { button, card, field, note, pill, submitButton } from "./controls.js";
import { MOVES_MADE, wordsOf } from "./entries.js";
import { openSheet, sheetForm } from "./sheet.js";
import { change, state } from "./state.js";
import { h } from "./view.js";
import { dotted, duration, t, term } from "./words.js";

/** @import {Conversation, OpenRequest, Status} from "./types.js" */
/** @import {Glossary} from "./words.js" */

const OPERATOR = "@operator";
const MOST_SHOWN = 30;
const NEEDS_A_REASON = ["reject", "revert"];

/** @type {Glossary} */
const STATES = {
  pending: () => t("console-request-pending"),
  approved: () => t("console-request-approved"),
  rejected: () => t("console-request-rejected"),
  running: () => t("console-request-running"),
  reverted: () => t("console-request-reverted"),
};

/** @type {Glossary} */
const MOVES = {
  approve: () => t("console-move-approve"),
  reject: () => t("console-move-reject"),
  start: () => t("console-move-start"),
  complete: () => t("console-move-complete"),
  fail: () => t("console-move-fail"),
  revert: () => t("console-move-revert"),
  resubmit: () => t("console-move-resubmit"),
  withdraw: () => t("console-move-withdraw"),
};

/**
 * @param {Conversation} talk
 * @param {OpenRequest} request
 */
function needsOperator(talk, { waitsFor }) {
  return canSteer(talk) && (!waitsFor || waitsFor.id === OPERATOR);
}

/** @param {Status} status */
export function awaitedRequests({ conversations }) {
  return conversations.flatMap((talk) =>
    (state.requests.get(talk.id) ?? []).filter((it) => needsOperator(talk, it)).map((request) => ({ talk, request })));
}

/** @param {Conversation} talk */
export function requestsCard(talk) {
  const rank = (/** @type {OpenRequest} */ request) => (needsOperator(talk, request) ? 0 : 1);
  const requests = [...(state.requests.get(talk.id) ?? [])].sort((a, b) => rank(a) - rank(b));
  const more = requests.length - MOST_SHOWN;
  return requests.length > 0 && card(t("console-open-requests"), pill(String(requests.length)),
    h("ul.list", {}, requests.slice(0, MOST_SHOWN).map((request) => requestItem(talk, request))),
    more > 0 && note(t("console-more-requests", { more })),
    talk.hosting !== "home" && note(t("console-requests-elsewhere")));
}

/**
 * @param {Conversation} talk
 * @param {OpenRequest} request
 */
function requestItem(talk, request) {
  const { id, from, to, kind, tool, events: [opening] } = request;
  const isMine = needsOperator(talk, request);
  const moves = Object.keys(MOVES).filter((move) =>
    move === "withdraw" ? canSteer(talk) : isMine && request.nextMoves.includes(move));
  return h("li.request", { key: id },
    h("div.row", {},
      h("strong.grow", {}, `${from.name} → ${to.name}`),
      pill(term(STATES, request.state), isMine ? "warn" : "plain")),
    opening && h("p.quote", {}, wordsOf(opening)),
    note(dotted(id, kind, tool, opening?.private && t("console-private"), waiting(request), due(request))),
    h("div.chips", {},
      moves.map((move) => button(term(MOVES, move), () => makeMove(talk, request, move), {
        look: move === "approve" ? "primary" : move === "withdraw" ? "quiet" : undefined,
        label: `${term(MOVES, move)} ${id}`,
      })),
      request.moves.length > 1 && button(t("console-history"), () => showHistory(talk, id), { look: "quiet" })));
}

/** @param {OpenRequest} request */
function waiting({ waitsFor: who, isAway }) {
  if (!who) return t("console-needs-a-persons-yes");
  if (isAway) return t("console-waits-for-absent", { name: who.name });
  return t("console-waits-for", { name: who.name });
}

/** @param {OpenRequest} request */
function due({ dueInMs }) {
  if (dueInMs === null) return null;
  const long = duration(Math.abs(dueInMs));
  return dueInMs < 0 ? t("console-overdue", { duration: long }) : t("console-due", { duration: long });
}

/**
 * @param {Conversation} talk
 * @param {OpenRequest} request
 * @param {string} move
 */
function makeMove(talk, { id }, move) {
  const required = NEEDS_A_REASON.includes(move);
  openSheet(`${term(MOVES, move)} ${id}`, () => {
    // Looked up each time, since it may be deleted meanwhile.
    const opening = state.requests.get(talk.id)?.find((request) => request.id === id)?.events[0];
    return sheetForm(({ text }) => steer(talk, { action: "moveRequest", request: id, move, text }),
      opening && h("p.quote", {}, wordsOf(opening)),
      field(required ? t("console-reason") : t("console-note-optional"),
        h("input", { name: "text", required })),
      submitButton(term(MOVES, move), required || move === "withdraw" ? "danger" : "primary"));
  });
}

/**
 * @param {Conversation} talk
 * @param {string} id
 */
async function showHistory(talk, id) {
  /** @returns {Promise<OpenRequest | undefined>} */
  const trace = async () => (await lookUp({ query: "trace", conversation: talk.id, request: id }))?.[0];
  const first = await trace();
  if (!first) return;
  let traced = first;

  async function readAgain() {
    const wordless = { ...traced, events: [] };
    traced = wordless;
    const fresh = await trace();
    // After another deletion this answer is out of date too.
    if (fresh && traced === wordless) traced = fresh;
    change({});
  }
  openSheet(t("console-history-title", { id }), () =>
    h("ol.list", {}, traced.moves.map(({ by, move, counts }, index) => {
      const event = traced.events[index];
      return h("li", {},
        h("strong", {}, dotted(by.name, term(MOVES_MADE, move), !counts && t("console-void"))),
        event && h("p", {}, wordsOf(event)));
    })), readAgain);
}
