// Who spoke when, and every decision with its reason.

import { usualColour } from "../shared/colours.js";
import { avatar } from "./avatar.js";
import { button, card, note } from "./controls.js";
import { deleteButton } from "./deletion.js";
import { entriesOf } from "./entries.js";
import { refresh } from "./refresh.js";
import { PAGE, change, chosenConversation, state } from "./state.js";
import { exportTranscript } from "./transcript.js";
import { h } from "./view.js";
import { clock, dotted, names, t } from "./words.js";

/** @import {Entry} from "./entries.js" */
/** @import {Conversation, Participant, Status} from "./types.js" */

const LONGEST_SPAN_MS = 10 * 60_000;
const SHORTEST_SPAN_MS = 30_000;
const DEEPEST = 5 * PAGE;

/** @param {Status} status */
export function recordPanel(status) {
  const talk = chosenConversation();
  if (!talk) return note(t("console-no-conversation-yet"));
  const entries = entriesOf(state.records);
  const action = button(t("console-export"), () => exportTranscript(status, talk), { icon: "download", look: "quiet" });
  return [
    lanes(talk, entries.filter(({ isSpoken }) => isSpoken)),
    card(t("console-lines-and-decisions"), action,
      entryList(talk, entries.reverse()),
      entries.length === 0 && note(t("console-record-empty")),
      state.records.length >= state.depth && earlier()),
  ];
}

function earlier() {
  if (state.depth >= DEEPEST) return note(t("console-export-for-the-rest"));
  return button(t("console-show-earlier"), () => {
    change({ depth: state.depth + PAGE });
    return refresh({ thorough: true });
  });
}

/**
 * One lane for each speaker, with a mark where each line began. It stands still while nobody speaks.
 * @param {Conversation} talk
 * @param {Entry[]} spoken
 */
function lanes(talk, spoken) {
  const last = spoken.at(-1)?.unixMs;
  if (last === undefined) return null;
  const lines = spoken.filter(({ unixMs }) => unixMs <= last && last - unixMs <= LONGEST_SPAN_MS);
  const start = Math.min(...lines.map(({ unixMs }) => unixMs));
  const span = Math.max(last - start, SHORTEST_SPAN_MS);
  const speakers = new Map(talk.agents.map(({ participant }) => [participant.id, participant]));
  for (const { speaker } of lines) if (speaker && !speakers.has(speaker.id)) speakers.set(speaker.id, speaker);

  /** @param {Participant} speaker */
  function lane(speaker) {
    const own = lines.filter((line) => line.speaker?.id === speaker.id);
    return h("li.lane", { key: speaker.id, "--colour": usualColour(speaker) },
      h("span.who", {}, speaker.name),
      h("span.track", { "aria-hidden": "true" }, own.map(({ number, unixMs, text }) =>
        h("i", { key: number, "--at": (unixMs - start) / span, title: `${clock(unixMs)} ${text}` }))),
      h("span.count", {}, String(own.length), h("span.unseen", {}, t("console-lines-unit"))));
  }
  return card(t("console-who-spoke-when"), note(talk.id),
    h("ul.lanes", {}, [...speakers.values()].map(lane)),
    h("div.axis", {}, note(clock(start)), note(clock(start + span))));
}

/**
 * It is one stop for Tab, or hundreds of buttons would lie before the next panel. The arrows move within it.
 * @param {Conversation} talk
 * @param {Entry[]} entries
 */
function entryList(talk, entries) {
  const hasWords = (/** @type {Entry} */ { kind }) => kind === "message" || kind === "notice";
  const first = entries.find(hasWords);
  return h("ol.list.entries", { onkeydown: moveFocus }, entries.map((entry) =>
    entryItem(entry, hasWords(entry) && deleteButton(talk.id, entry, entry === first))));
}

/** @param {KeyboardEvent & {currentTarget: HTMLElement}} event */
function moveFocus(event) {
  const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  const buttons = [...event.currentTarget.querySelectorAll("button")];
  const index = buttons.findIndex((it) => it === event.target);
  if (!step || index < 0) return;
  event.preventDefault();
  buttons[index + step]?.focus();
}

/**
 * @param {Entry} entry
 * @param {import("./view.js").View} action
 */
function entryItem({ number, unixMs, kind, speaker, targets = [], venue, text, reason, remarks, passages }, action) {
  const time = h("time", {}, clock(unixMs));
  const why = reason && h("p.reason", {}, reason);
  if (!speaker) {
    return h(`li.entry.${kind}`, { key: number },
      h("span.dot"),
      h("div.grow", {}, h("div.byline", {}, h("p.grow", {}, text), time, action), why));
  }
  const route = `${venue ?? ""}${targets.length > 0 ? ` → ${names(targets)}` : ""}`;
  return h("li.entry.message", { key: number },
    avatar(speaker),
    h("div.grow", {},
      h("div.byline", {},
        h("p.grow", {}, h("strong", {}, speaker.name), " ", h("small", {}, dotted(route, remarks))),
        time,
        action),
      text && h("p.said", {}, text),
      why,
      passages && givenNotes(passages)));
}

/** @param {import("./types.js").Passage[]} passages */
function givenNotes(passages) {
  return h("details.given", {},
    h("summary", {}, t("console-notes-given", { count: passages.length })),
    passages.map(({ source, heading, text }) => [note(dotted(source, heading)), h("blockquote", {}, text)]));
}
