// The chosen conversation: where it stands, and the operator's hand in it.

import { troubles } from "./advice.js";
import { avatar } from "./avatar.js";
import { castCard } from "./cast.js";
import { awaitedClaims } from "./claims.js";
import { canSteer, steer } from "./commands.js";
import { button, card, field, form, icon, iconButton, note, pill, select, submitButton } from "./controls.js";
import { charterButton, closeButton, conversationPicker } from "./conversations.js";
import { keepDraft } from "./drafts.js";
import { linkProblems } from "./link.js";
import { editNotes } from "./minds.js";
import { complain } from "./notices.js";
import { reasonFor } from "./reasons.js";
import { chooseConversation } from "./refresh.js";
import { awaitedRequests, requestsCard } from "./requests.js";
import { askFirst, openSheet, sheetForm } from "./sheet.js";
import { change, chosenConversation } from "./state.js";
import { h } from "./view.js";
import { names, t, term } from "./words.js";

/** @import {Conversation, Status} from "./types.js" */



/** @type {import("./words.js").Glossary} */
const PHASES = {
  talking: () => t("console-phase-talking"),
  waiting: () => t("console-phase-waiting"),
  resting: () => t("console-phase-resting"),
  paused: () => t("console-phase-paused"),
  ended: () => t("console-phase-ended"),
};

/** @type {import("./words.js").Glossary} */
const UNSPOKEN = {
  withheld: () => t("console-unspoken-withheld"),
  silenced: () => t("console-unspoken-silenced"),
  paused: () => t("console-unspoken-paused"),
};

/** @param {Status} status */
export function talkPanel(status) {
  const talk = chosenConversation();
  return [
    pointers(status),
    conversationPicker(status),
    talk
      ? [
        nowCard(status, talk),
        requestsCard(talk),
        castCard(status, talk),
        sayCard(talk),
        status.ghosts.length > 0 &&
          button(t("console-talk-notes"), () => editNotes({ conversation: talk.id }, talk.id)),
        charterButton(talk),
        closeButton(talk),
      ]
      : note(t("console-no-conversation-yet")),
  ];
}

/**
 * Leads to what needs the operator and is out of sight.
 * @param {Status} status
 */
function pointers(status) {
  const pending = names(status.devices.filter(({ state }) => state === "pending"));
  const awaited = [...awaitedRequests(status), ...awaitedClaims(status)];
  const elsewhere = awaited.find(({ talk }) => talk !== chosenConversation())?.talk.id;
  /** @type {(kind: string, texts: string[], onclick: () => unknown) => import("./view.js").View} */
  const pointer = (kind, [first, ...more], onclick) =>
    first && h(`button.pointer.${kind}`, { type: "button", onclick },
      h("span.grow", {}, more.length > 0 ? t("console-and-more", { first, more: more.length }) : first),
      icon("next"));
  const robots = troubles(status).map(({ name, what }) => `${name}: ${what}`);
  if (pending) robots.push(t("console-pending-names", { pending }));
  return [
    pointer("narrow-only", robots, () => change({ tab: "robots" })),
    pointer("narrow-only", linkProblems(status), () => change({ tab: "venue" })),
    elsewhere &&
      pointer("anywhere", [t("console-request-elsewhere", { elsewhere })], () => chooseConversation(elsewhere)),
  ];
}

/**
 * @param {Status} status
 * @param {Conversation} talk
 */
function nowCard(status, talk) {
  const isHushed = status.silenced || talk.hushed;
  const phase = isHushed
    ? pill(t("console-silenced-here"), "bad")
    : pill(term(PHASES, talk.phase), talk.phase === "talking" ? "good" : "plain");
  return card(t("console-now"), phase,
    floor(talk),
    h("div.row.topic", {},
      h("div.grow", {}, note(t("console-topic")), h("p", {}, talk.topic ?? t("console-none-set"))),
      canSteer(talk) && iconButton("edit", t("console-change-the-topic"), () => changeTopic(talk))),
    transport(status, talk),
    talk.hostType === "operator" && canSteer(talk) && note(t("console-you-are-host")),
    talk.hosting !== "home" && note(t("console-hosted-elsewhere")));
}

/**
 * The next turn is given while a line still sounds, so there can be two to show.
 * @param {Conversation} talk
 */
function floor({ sounding, agents, lastDecision: decision }) {
  const next = sounding ? decision?.selectedSpeaker : agents.find(({ isThinking }) => isThinking)?.participant;
  const who = sounding ?? next;
  const isAhead = sounding && next && next.id !== sounding.id;
  const reason = decision && (who || !decision.selectedSpeaker) && reasonFor(decision);
  const waiting = t("console-nobody-is-speaking");
  const doing = who && (sounding
    ? t("console-name-is-speaking", { name: who.name })
    : t("console-name-is-thinking", { name: who.name }));
  return h("div.row.floor", {},
    who ? avatar(who, sounding ? "speaking" : "available") : avatar({ id: "", name: "" }, "offline"),
    h("div.grow", {},
      h("strong", {}, doing ?? waiting),
      reason && note(isAhead ? t("console-next-speaker", { name: next.name, reason }) : reason),
      decision?.phase === "waiting" && decision.visibleUtterance && note(decision.visibleUtterance)));
}

/**
 * @param {Status} status
 * @param {Conversation} talk
 */
function transport(status, talk) {
  const isHome = talk.hosting === "home";
  const hasEnded = talk.phase === "ended";
  const isHeld = talk.hushed && !status.silenced;
  const canPause = !hasEnded && !isHeld && (!isHome || talk.phase !== "paused");
  const canStart = hasEnded ? isHome : isHeld || (isHome && talk.phase !== "talking");
  const end = () =>
    askFirst({
      title: t("console-end-title", { id: talk.id }),
      consequence: t("console-end-consequence"),
      verb: t("console-end-it"),
    }, () => steer(talk, { action: "end" }));
  const start = () => steer(talk, { action: hasEnded ? "reopen" : "start" });
  return h("div.transport", {},
    button(hasEnded ? t("console-reopen") : t("console-start"), start,
      { icon: "play", look: canStart && !status.silenced ? "primary" : undefined, disabled: !canStart }),
    button(t("console-pause"), () => steer(talk, { action: "pause" }), { icon: "pause", disabled: !canPause }),
    button(t("console-skip"), () => steer(talk, { action: "skip" }), { icon: "skip", disabled: hasEnded }),
    button(t("console-end"), end, { icon: "end", disabled: hasEnded || !isHome }));
}

/** @param {Conversation} talk */
function changeTopic(talk) {
  const input = { name: "topic", required: true, placeholder: talk.topic, "data-first": true, "data-draft": "topic" };
  openSheet(t("console-change-the-topic"), () =>
    sheetForm(({ topic }) => steer(talk, { action: "topic", topic: topic.trim() }),
      field(t("console-new-topic"), h("input", input)),
      submitButton(t("console-change"))));
}

/** @param {{unspoken?: string}} answer */
function outcomeOfSaying({ unspoken }) {
  if (!unspoken) return t("console-said");
  complain(t("console-unspoken"), term(UNSPOKEN, unspoken));
  return null;
}

/** @param {Conversation} talk */
function sayCard(talk) {
  /** @type {(fields: Record<string, string>, filled: HTMLFormElement) => Promise<void>} */
  async function say({ text, to }, filled) {
    const input = /** @type {HTMLInputElement} */ (filled.elements.namedItem("text"));
    const wasSaid = await steer(talk, { action: "say", text, to: to ? [to] : [] }, outcomeOfSaying);
    // The operator may have typed on in the meantime.
    if (wasSaid && input.value.startsWith(text)) input.value = input.value.slice(text.length);
    keepDraft(input);
  }
  /** @type {[string, string][]} */
  const agents = talk.agents.map(({ participant: { id, name } }) => [id, t("console-to-name", { name })]);
  const label = t("console-your-line");
  return card(t("console-say-a-line"), null,
    form(say,
      h("input", {
        name: "text", required: true, "aria-label": label, placeholder: label, enterkeyhint: "send", "data-draft": "line",
      }),
      h("div.row", {},
        select({ name: "to", "aria-label": t("console-to-whom") },
          [["", t("console-to-everyone")], ...agents]),
        submitButton(t("console-say")))));
}
