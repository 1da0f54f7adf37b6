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
    ? t("console-delete-line-label", { name, time })
    : t("console-delete-notice-label", { time });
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
  openSheet(t("console-delete-title"), () => {
    // Looked up each time, since somebody else may delete it meanwhile.
    const text = entriesOf(state.records.filter((record) => record.number === number))[0]?.text;
    return sheetForm(carryOut,
      h("div", {}, note(dotted(speaker?.name, clock(unixMs))), text && h("p.quote", {}, text)),
      scopes.length > 1 && h("fieldset.choices", {}, h("legend", {}, t("console-what-goes")), scopes.map(choice)),
      speaker && chosen.fields.speaker && isShared(speaker.id) &&
        h("p.advice", {}, t("console-delete-shared-name", { name: speaker.name })),
      h("p", {}, t("console-delete-consequence")),
      h("div.actions", {}, button(t("console-cancel"), cancelSheet), submitButton(chosen.verb, "danger")));
  });
}

/**
 * @param {string} conversation
 * @param {number} line
 * @returns {Scope}
 */
function lineScope(conversation, line) {
  return {
    label: t("console-only-this-line"),
    verb: t("console-delete-this-line"),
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
  const verb = t("console-delete-all-verb");
  const here = t("console-delete-all-here", { name, conversation });
  const everywhere = t("console-delete-all-everywhere", { name });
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
  const here = deletedHere(lines);
  if (staysInRooms) return t("console-deleted-room-keeps", { here });
  return askedRooms ? t("console-deleted-room-asked", { here }) : here;
}

/** @param {number} lines */
function deletedHere(lines) {
  if (lines === 0) return t("console-deleted-none");
  return lines === 1 ? t("console-deleted-one", { lines }) : t("console-deleted-many", { lines });
}
