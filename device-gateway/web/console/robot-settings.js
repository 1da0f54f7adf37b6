// One robot's name, ghost, persona and voice, and the way to put it out.

import { kindName } from "./advice.js";
import { audition } from "./audition.js";
import { perform } from "./commands.js";
import { VERBATIM, button, checkbox, field, note, select, submitButton } from "./controls.js";
import { editNotes, showMemory } from "./minds.js";
import { complain } from "./notices.js";
import { askFirst, openSheet, sheetForm } from "./sheet.js";
import { state } from "./state.js";
import { h } from "./view.js";
import { dotted, t, term } from "./words.js";

/** @import {Device, Offer} from "./types.js" */

/** @type {import("./words.js").Glossary} */
const GHOSTS = {
  own: () => t("console-ghost-own"),
  default: () => t("console-ghost-default"),
  scripted: () => t("console-ghost-scripted"),
};

/** @param {string} ghost */
export function ghostName(ghost) {
  return term(GHOSTS, ghost);
}

/**
 * @param {Device} device
 * @param {Offer} offer
 */
export function editRobot(device, offer) {
  const { agent, name, settings, isFactory } = device;
  const [voice, speaker] = (settings.voice ?? "").split(/:(.*)/);
  /** @type {(offered: string[], current: string | null) => string[]} */
  const including = (offered, current) => [...new Set(current ? [...offered, current] : offered)];
  /** @type {[string, string][]} */
  const ghosts = including(["default", ...offer.ghosts], settings.ghost).map((ghost) => [ghost, ghostName(ghost)]);
  /** @type {[string, string][]} */
  const voices = including(offer.voices, voice).map((name) => [name, name]);
  const privateChat = audition(name);

  openSheet(t("console-settings-of-name", { name }), () => [
    note(dotted(agent, kindName(device))),
    settings.ghost && h("div.chips", {},
      button(t("console-notes"), () => editNotes({ robot: agent }, name)),
      button(t("console-memory"), () => showMemory(device))),
    sheetForm((fields) => save(device, fields),
      field(t("console-name"),
        h("input", { name: "name", value: settings.name, placeholder: name })),
      field(t("console-ghost"),
        select({ name: "ghost", value: settings.ghost ?? "" },
          [["", t("console-its-own-or-none")], ...ghosts])),
      field(t("console-persona"), h("textarea", {
        name: "persona", rows: 3, value: settings.persona ?? "", "data-draft": `persona ${agent}`,
        placeholder: t("console-persona-placeholder"),
      }), t("console-persona-hint")),
      state.settings && privateChat(),
      h("div.pair", {},
        field(t("console-voice"), select({ name: "voice", value: voice }, [["", t("console-automatic")], ...voices])),
        field(t("console-speaker"),
          h("input", { name: "speaker", value: speaker, placeholder: t("console-any"), ...VERBATIM }))),
      !isFactory && note(t("console-voice-hint")),
      field(t("console-position"),
        h("input", { name: "position", type: "number", min: -99, max: 99, value: settings.position })),
      isFactory && checkbox("mirrored", t("console-mirrored"), settings.mirrored),
      isFactory && (offer.transcribes || settings.listening) &&
        checkbox("listening", t("console-transcribe"), settings.listening),
      checkbox("published", t("console-published"), settings.published),
      settings.way?.url &&
        field(t("console-address"),
          h("input", { name: "url", type: "url", value: settings.way.url, required: true })),
      h("div.actions", {},
        button(t("console-revoke"), () => revoke(device), { look: "danger" }),
        submitButton(t("console-save")))),
  ]);
}

/**
 * Sends only what was edited, so that it undoes nothing that another operator has set since.
 * @param {Device} device
 * @param {Record<string, string>} fields
 */
async function save({ agent, settings, isFactory }, { name, ghost, persona, voice, speaker, position, url, ...flags }) {
  if (speaker.trim() && !voice) {
    complain(t("console-speaker-needs-voice"), t("console-speaker-needs-voice-advice"));
    return false;
  }
  const wanted = {
    name,
    ghost,
    persona,
    voice: voice && [voice, speaker.normalize("NFKC").trim()].filter(Boolean).join(":"),
    position: position && Number(position),
    published: Boolean(flags.published),
    ...(isFactory && { mirrored: Boolean(flags.mirrored), listening: Boolean(flags.listening) }),
  };
  const edits = Object.entries(wanted).filter(([key, value]) => value !== (Reflect.get(settings, key) ?? ""));
  const isMoved = url && url !== settings.way?.url;
  const command = isMoved ? { command: "addRobot", way: { ...settings.way, url } } : { command: "setRobot" };
  return perform({ ...command, agent, change: Object.fromEntries(edits) }, { done: t("console-saved") });
}

/** @param {Device} device */
export function revoke({ agent, name, state: standing, isVisitor }) {
  const effect = t("console-revoke-consequence");
  const words = standing === "pending"
    ? {
      title: t("console-turn-away-title", { name }),
      consequence: t("console-turn-away-consequence"),
      verb: t("console-turn-away"),
    }
    : {
      title: t("console-revoke-name", { name }),
      consequence: isVisitor ? effect : t("console-revoke-needs-approval", { effect }),
      verb: t("console-revoke-verb"),
    };
  askFirst(words, () => perform({ command: "revoke", agent }));
}
