// What the venue's own ghosts know, remember and use.

import { lookUp, perform } from "./commands.js";
import { button, card, field, note, pill, submitButton } from "./controls.js";
import { fileButton } from "./files.js";
import { askFirst, openSheet, sheetForm } from "./sheet.js";
import { change } from "./state.js";
import { h } from "./view.js";
import { dotted, t } from "./words.js";

/** @import {Device, GhostUse, Memory} from "./types.js" */

/**
 * @param {{robot: string} | {conversation: string}} owner
 * @param {string} name
 */
export async function editNotes(owner, name) {
  const text = await lookUp({ query: "notes", ...owner });
  if (text === undefined) return;
  const hint = "robot" in owner ? t("console-notes-of-robot") : t("console-notes-of-talk");
  const save = (/** @type {Record<string, string>} */ fields) =>
    perform({ command: "setNotes", ...owner, text: fields.text }, { done: t("console-saved") });
  openSheet(t("console-notes-title", { name }), () => [
    h("div.chips", {}, fileButton("notes")),
    sheetForm(save,
      field(t("console-notes"), h("textarea", {
        id: "notes", name: "text", rows: 12, value: text, "data-first": true, "data-draft": JSON.stringify(owner),
      }), hint),
      submitButton(t("console-save"))),
  ]);
}

/** @param {Device} device */
export async function showMemory({ agent, name }) {
  /** @type {Memory | undefined} */
  let memory = await lookUp({ query: "memory", agent });
  if (!memory) return;
  async function reload() {
    memory = await lookUp({ query: "memory", agent });
    change({});
  }
  const erase = () =>
    askFirst({
      title: t("console-erase-title", { name }),
      consequence: t("console-erase-consequence"),
      verb: t("console-erase-memory"),
    }, () => perform({ command: "eraseMemory", agent }, { done: t("console-memory-erased", { name }) }));
  openSheet(t("console-memory-title", { name }), () => [
    memory && remembered(memory),
    button(t("console-erase-memory"), erase, { look: "danger" }),
  ], reload);
}

/** @param {Memory} memory */
function remembered({ conversations, lastPrompt }) {
  return [
    conversations.length === 0 && note(t("console-memory-empty")),
    conversations.map(({ conversation, summary, met }) =>
      h("div", { key: conversation },
        h("h3", {}, conversation),
        summary && h("p.said", {}, summary),
        met.length > 0 && note(t("console-has-met", { names: met.join(", ") })))),
    lastPrompt.length > 0 && h("details.given", {},
      h("summary", {}, t("console-last-prompt")),
      lastPrompt.map(({ role, content }) => [note(role), h("blockquote", {}, content)])),
  ];
}

/** @param {GhostUse[]} ghosts */
export function usageCard(ghosts) {
  return ghosts.length > 0 && card(t("console-ghosts-today"), note(ghosts[0].day),
    h("ul.list", {}, ghosts.map(usage)));
}

/** @param {GhostUse} use */
function usage({ ghost, tokens, requests, lostTurns, dailyTokens }) {
  const [used, cap] = [tokens.toLocaleString("en"), dailyTokens?.toLocaleString("en")];
  const spent = cap ? t("console-tokens-of-cap", { used, cap }) : t("console-tokens", { used });
  const counts = [t("console-requests-made", { requests }), t("console-turns-lost", { lostTurns })];
  return h("li", { key: ghost },
    h("div.row", {},
      h("div.grow", {}, h("strong", {}, ghost), note(dotted(spent, ...counts))),
      dailyTokens !== null && tokens >= dailyTokens && pill(t("console-spent"), "warn")));
}
