// The chosen conversation: where it stands, and the operator's hand in it.

import { troubles } from "./advice.js";
import { avatar } from "./avatar.js";
import { castCard } from "./cast.js";
import { awaitedClaims } from "./claims.js";
import { canSteer, steer } from "./commands.js";
import { button, card, field, form, icon, iconButton, note, pill, select, submitButton } from "./controls.js";
import { closeButton, conversationPicker } from "./conversations.js";
import { linkProblems } from "./link.js";
import { reasonFor } from "./reasons.js";
import { chooseConversation } from "./refresh.js";
import { awaitedRequests, requestsCard } from "./requests.js";
import { askFirst, openSheet, sheetForm } from "./sheet.js";
import { change, chosenConversation } from "./state.js";
import { h } from "./view.js";
import { names, t, term } from "./words.js";

/** @import {Conversation, Status} from "./types.js" */

const TOPIC_CHARS = 200;

/** @type {import("./words.js").Glossary} */
const PHASES = {
  talking: ["Talking", "会話中"],
  waiting: ["Waiting", "待機中"],
  resting: ["Resting", "休憩中"],
  paused: ["Paused", "一時停止中"],
  ended: ["Ended", "終了"],
};

/** @param {Status} status */
export function talkPanel(status) {
  const talk = chosenConversation();
  return [
    pointers(status),
    conversationPicker(status),
    talk
      ? [nowCard(status, talk), requestsCard(talk), castCard(status, talk), sayCard(talk), closeButton(talk)]
      : note(t("No conversation yet.", "会話はまだありません。")),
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
      h("span.grow", {}, first, more.length > 0 && t(` (and ${more.length} more)`, `（ほか${more.length}件）`)),
      icon("next"));
  const robots = troubles(status).map(({ name, what }) => `${name}: ${what}`);
  if (pending) robots.push(t(`Waiting for approval: ${pending}`, `承認待ち: ${pending}`));
  return [
    pointer("narrow-only", robots, () => change({ tab: "robots" })),
    pointer("narrow-only", linkProblems(status), () => change({ tab: "venue" })),
    elsewhere &&
      pointer("anywhere", [t(`A request in ${elsewhere} needs you`, `${elsewhere} に返事待ちの依頼があります`)],
        () => chooseConversation(elsewhere)),
  ];
}

/**
 * @param {Status} status
 * @param {Conversation} talk
 */
function nowCard(status, talk) {
  const isHushed = status.silenced || talk.hushed;
  const phase = isHushed
    ? pill(t("Silenced here", "この会場は停止中"), "bad")
    : pill(term(PHASES, talk.phase), talk.phase === "talking" ? "good" : "plain");
  return card(t("Now", "いま"), phase,
    floor(talk),
    h("div.row.topic", {},
      h("div.grow", {}, note(t("Topic", "話題")), h("p", {}, talk.topic ?? t("None set", "未設定"))),
      canSteer(talk) && iconButton("edit", t("Change the topic", "話題を変える"), () => changeTopic(talk))),
    transport(status, talk),
    talk.hostType === "operator" && canSteer(talk) &&
      note(t("You are the host: nobody speaks until you give the floor.",
        "あなたが司会です。指名するまで誰も話しません。")),
    talk.hosting !== "home" && note(t(
      "Another venue hosts this. Pause and mute act on this venue alone.",
      "ほかの会場がホストです。一時停止とミュートは、この会場だけに効きます。",
    )));
}

/**
 * The next turn is given while a line still sounds, so there can be two to show.
 * @param {Conversation} talk
 */
function floor({ sounding, lastDecision: decision }) {
  const next = decision?.selectedSpeaker;
  const who = sounding ?? next;
  const isAhead = sounding && next && next.id !== sounding.id;
  const waiting = t("Nobody is speaking", "誰も話していません");
  const doing = who && (sounding
    ? t(`${who.name} is speaking`, `${who.name}が話しています`)
    : t(`${who.name} has the floor`, `${who.name}の番です`));
  return h("div.row.floor", {},
    who ? avatar(who, sounding ? "speaking" : "available") : avatar({ id: "", name: "" }, "offline"),
    h("div.grow", {},
      h("strong", {}, doing ?? waiting),
      decision && note([isAhead && t(`Next, ${next.name}: `, `次は${next.name}: `), reasonFor(decision)]),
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
      title: t(`End ${talk.id}?`, `${talk.id} を終了しますか？`),
      consequence: t("It ends at every venue. Its record stays.", "すべての会場で会話が終わります。記録は残ります。"),
      verb: t("End it", "終了する"),
    }, () => steer(talk, { action: "end" }));
  const start = () => steer(talk, { action: hasEnded ? "reopen" : "start" });
  return h("div.transport", {},
    button(hasEnded ? t("Reopen", "もう一度") : t("Start", "開始"), start,
      { icon: "play", look: canStart && !status.silenced ? "primary" : undefined, disabled: !canStart }),
    button(t("Pause", "一時停止"), () => steer(talk, { action: "pause" }), { icon: "pause", disabled: !canPause }),
    button(t("Skip", "スキップ"), () => steer(talk, { action: "skip" }), { icon: "skip", disabled: hasEnded }),
    button(t("End", "終了"), end, { icon: "end", disabled: hasEnded || !isHome }));
}

/** @param {Conversation} talk */
function changeTopic(talk) {
  const input = { name: "topic", required: true, maxlength: TOPIC_CHARS, placeholder: talk.topic, "data-first": true };
  openSheet(t("Change the topic", "話題を変える"), () =>
    sheetForm(({ topic }) => steer(talk, { action: "topic", topic: topic.trim() }),
      field(t("New topic", "新しい話題"), h("input", input)),
      submitButton(t("Change", "変更する"))));
}

/** @param {Conversation} talk */
function sayCard(talk) {
  /** @type {(fields: Record<string, string>, filled: HTMLFormElement) => Promise<void>} */
  async function say({ text, to }, filled) {
    const input = /** @type {HTMLInputElement} */ (filled.elements.namedItem("text"));
    const wasSaid = await steer(talk, { action: "say", text, to: to ? [to] : [] }, t("Said.", "発言しました。"));
    // The operator may have typed on in the meantime.
    if (wasSaid && input.value.startsWith(text)) input.value = input.value.slice(text.length);
  }
  /** @type {[string, string][]} */
  const agents = talk.agents.map(({ participant: { id, name } }) => [id, t(`To ${name}`, `${name}へ`)]);
  const label = t("Your line", "話す内容");
  return card(t("Say a line", "ひとこと話す"), null,
    form(say,
      h("input", { name: "text", required: true, "aria-label": label, placeholder: label, enterkeyhint: "send" }),
      h("div.row", {},
        select({ name: "to", "aria-label": t("To whom", "話しかける相手") },
          [["", t("To everyone", "みんなへ")], ...agents]),
        submitButton(t("Say", "話す")))));
}
