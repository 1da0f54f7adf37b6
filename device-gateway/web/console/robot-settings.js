// One robot's name, ghost, persona and voice, and the way to put it out.

import { kindName } from "./advice.js";
import { perform } from "./commands.js";
import { VERBATIM, button, checkbox, field, note, select, submitButton } from "./controls.js";
import { askFirst, openSheet, sheetForm } from "./sheet.js";
import { h } from "./view.js";
import { dotted, t, term } from "./words.js";

/** @import {Device, Offer} from "./types.js" */

const NAME_CHARS = 64;
const PERSONA_CHARS = 4000;

/** @type {import("./words.js").Glossary} */
const GHOSTS = {
  own: ["Own ghost", "本体のゴースト"],
  default: ["The venue's default", "会場の標準"],
  scripted: ["Scripted", "台本"],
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

  openSheet(t(`Settings of ${name}`, `${name}の設定`), () => [
    note(dotted(agent, kindName(device))),
    sheetForm((fields) => save(device, fields),
      field(t("Name", "名前"),
        h("input", { name: "name", value: settings.name, placeholder: name, maxlength: NAME_CHARS })),
      field(t("Ghost (what makes its words)", "ゴースト（言葉を考える役）"),
        select({ name: "ghost", value: settings.ghost ?? "" },
          [["", t("Its own, or none", "本体のもの（なければ無し）")], ...ghosts])),
      field(t("Persona", "性格"), h("textarea", {
        name: "persona", rows: 3, value: settings.persona ?? "", maxlength: PERSONA_CHARS,
        placeholder: t("A cheerful robot who loves trains", "電車が大好きな、元気なロボット"),
      }), t("Only its ghost from the gateway sees this.", "ゲートウェイのゴーストだけに伝わります。")),
      h("div.pair", {},
        field(t("Voice", "声"), select({ name: "voice", value: voice }, [["", t("Automatic", "自動")], ...voices])),
        field(t("Speaker", "話者"),
          h("input", { name: "speaker", value: speaker, placeholder: t("Any", "自動"), ...VERBATIM }))),
      !isFactory && note(t(
        "A robot with speech of its own keeps its own voice.",
        "自分で音声合成するロボットは、本体の声のまま話します。",
      )),
      field(t("Place in the row, from the audience's left", "並び順（客席から見て左から）"),
        h("input", { name: "position", type: "number", min: -99, max: 99, value: settings.position })),
      isFactory &&
        checkbox("mirrored", t("It turns its head the wrong way", "首の向きを左右反転する"), settings.mirrored),
      isFactory && (offer.transcribes || settings.listening) &&
        checkbox("listening", t("Transcribe its microphone", "マイクの音を文字にする"), settings.listening),
      settings.way?.url &&
        field(t("Address", "アドレス"),
          h("input", { name: "url", type: "url", value: settings.way.url, required: true })),
      h("div.actions", {},
        button(t("Revoke", "承認を取り消す"), () => revoke(device), { look: "danger" }),
        submitButton(t("Save", "保存する")))),
  ]);
}

/**
 * Sends only what was edited, so that it undoes nothing that another operator has set since.
 * @param {Device} device
 * @param {Record<string, string>} fields
 */
function save({ agent, settings, isFactory }, { name, ghost, persona, voice, speaker, position, url, ...flags }) {
  const wanted = {
    name,
    ghost,
    persona,
    voice: voice && [voice, speaker.normalize("NFKC").trim()].filter(Boolean).join(":"),
    position: position && Number(position),
    ...(isFactory && { mirrored: Boolean(flags.mirrored), listening: Boolean(flags.listening) }),
  };
  const edits = Object.entries(wanted).filter(([key, value]) => value !== (Reflect.get(settings, key) ?? ""));
  const isMoved = url && url !== settings.way?.url;
  const command = isMoved ? { command: "addRobot", way: { ...settings.way, url } } : { command: "setRobot" };
  return perform({ ...command, agent, change: Object.fromEntries(edits) }, { done: t("Saved.", "保存しました。") });
}

/** @param {Device} device */
export function revoke({ agent, name, state, isVisitor }) {
  const afterwards = isVisitor ? "" : t(
    " Even with the join code it then needs your approval, unless it was locked out for having lost its secret.",
    "参加コードがあっても、戻るには承認が必要です（鍵をなくして接続できずにいた場合を除く）。",
  );
  const words = state === "pending"
    ? {
      title: t(`Turn away ${name}?`, `${name}を断りますか？`),
      consequence: t("It is disconnected, and may ask again.", "接続を切ります。もう一度申し込むことはできます。"),
      verb: t("Turn away", "断る"),
    }
    : {
      title: t(`Revoke ${name}?`, `${name}の承認を取り消しますか？`),
      consequence: t(
        "It leaves every conversation, and the gateway forgets its secret and its settings.",
        "すべての会話から外れ、ゲートウェイはこのロボットの鍵と設定を消します。",
      ) + afterwards,
      verb: t("Revoke", "取り消す"),
    };
  askFirst(words, () => perform({ command: "revoke", agent }));
}
