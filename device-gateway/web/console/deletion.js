// Deleting a line, or all that its speaker has said.

import { perform } from "./commands.js";
import { button, iconButton, note, submitButton } from "./controls.js";
import { entriesOf } from "./entries.js";
import { cancelSheet, openSheet, sheetForm } from "./sheet.js";
import { change, state } from "./state.js";
import { h } from "./view.js";
import { clock, dotted, t } from "./words.js";

/** @import {Entry} from "./entries.js" */
/** @import {Participant} from "./types.js" */
/** @typedef {{label: string, verb: string, fields: {conversation?: string, line?: number, speaker?: string}}} Scope */

/** People with no account share these, and only a name tells them apart. */
const SHARED_IDS = ["@operator", "@visitor", "@bystander"];
/** The gateway reads the whole record to find a speaker's lines. */
const TIMEOUT_MS = 120_000;

/**
 * A deleted line keeps its button, for the focus to return to and for its speaker's other lines.
 * @param {string} conversation
 * @param {Entry} entry
 * @param {boolean} isTabStop
 */
export function deleteButton(conversation, entry, isTabStop) {
  const [name, time] = [entry.speaker?.name, clock(entry.unixMs)];
  const label = name
    ? t(`Delete the line of ${name} at ${time}`, `${time} の${name}の発言を削除`)
    : t(`Delete the notice at ${time}`, `${time} のお知らせを削除`);
  return iconButton("delete", label, () => askWhatToDelete(conversation, entry),
    { disabled: entry.isDeleted && !name, skipsTab: !isTabStop });
}

/**
 * @param {string} conversation
 * @param {Entry} entry
 */
function askWhatToDelete(conversation, { number, unixMs, speaker, isDeleted }) {
  const scopes = [
    ...(isDeleted ? [] : [lineScope(conversation, number)]),
    ...(speaker ? speakerScopes(conversation, speaker) : []),
  ];
  let chosen = scopes[0];

  /** @param {Scope} scope */
  function choice(scope) {
    const onclick = () => {
      chosen = scope;
      change({});
    };
    return h("button.choice", { type: "button", "aria-pressed": String(scope === chosen), onclick }, scope.label);
  }
  const carryOut = () => perform({ command: "delete", ...chosen.fields }, { done: outcome, timeoutMs: TIMEOUT_MS });
  openSheet(t("Delete from the record?", "記録から削除しますか？"), () => {
    // Looked up each time, since somebody else may delete it meanwhile.
    const text = entriesOf(state.records.filter((record) => record.number === number))[0]?.text;
    return sheetForm(carryOut,
      h("div", {}, note(dotted(speaker?.name, clock(unixMs))), text && h("p.quote", {}, text)),
      scopes.length > 1 && h("fieldset.choices", {}, h("legend", {}, t("What goes", "削除する範囲")), scopes.map(choice)),
      speaker && chosen.fields.speaker && isShared(speaker.id) && h("p.advice", {}, t(
        `People with no account are known by name alone. This takes the lines of all who spoke as ${speaker.name}.`,
        `アカウントのない人は名前だけで区別します。「${speaker.name}」の名前で話した全員の発言が消えます。`,
      )),
      h("p", {}, t(
        "The words go for good; who spoke, and when, stays. This cannot be undone.",
        "発言の内容が消え、話し手と時刻だけが残ります。元には戻せません。",
      )),
      h("div.actions", {}, button(t("Cancel", "キャンセル"), cancelSheet), submitButton(chosen.verb, "danger")));
  });
}

/**
 * @param {string} conversation
 * @param {number} line
 * @returns {Scope}
 */
function lineScope(conversation, line) {
  return {
    label: t("Only this line", "この発言だけ"),
    verb: t("Delete this line", "この発言を削除"),
    fields: { conversation, line },
  };
}

/**
 * @param {string} conversation
 * @param {Participant} speaker
 * @returns {Scope[]}
 */
function speakerScopes(conversation, { id, name }) {
  const speaker = isShared(id) ? `${id}/${name}` : id;
  const verb = t("Delete all these lines", "まとめて削除");
  const here = t(`All lines of ${name} in ${conversation}`, `${conversation} での${name}の発言すべて`);
  const everywhere = t(`All lines of ${name} in every conversation`, `すべての会話での${name}の発言すべて`);
  return [
    { label: here, verb, fields: { conversation, speaker } },
    { label: everywhere, verb, fields: { speaker } },
  ];
}

/**
 * Another venue's people have that venue in front.
 * @param {string} id
 */
function isShared(id) {
  return SHARED_IDS.includes(id.slice(id.lastIndexOf("/") + 1));
}

/** @param {{lines: number, askedRooms: boolean, staysInRooms: boolean}} deleted */
function outcome({ lines, askedRooms, staysInRooms }) {
  const here = lines === 0
    ? t("No line was left to delete.", "削除する発言は残っていませんでした。")
    : t(`Deleted ${lines} ${lines === 1 ? "line" : "lines"} at this venue.`, `この会場で発言を${lines}件削除しました。`);
  if (staysInRooms) {
    return t(
      `${here} The room keeps its copy, since the appservice is too old to delete. A moderator can remove it in Element.`,
      `${here}appservice が古いため、ルームには残ります。モデレーターが Element で削除できます。`,
    );
  }
  if (!askedRooms) return here;
  return t(
    `${here} The room was asked to delete its copy. If it refuses, that shows under Venue.`,
    `${here}ルームにも削除を依頼しました。断られた場合は「会場」に表示されます。`,
  );
}
