// Choosing, creating, following and closing conversations.

import { lookUp, perform } from "./commands.js";
import { VERBATIM, button, field, note, select, submitButton } from "./controls.js";
import { complain } from "./notices.js";
import { chooseConversation } from "./refresh.js";
import { askFirst, openSheet, sheetForm } from "./sheet.js";
import { change, state } from "./state.js";
import { h } from "./view.js";
import { dotted, t } from "./words.js";

/** @import {Conversation, Status} from "./types.js" */

const CHARTER_BYTES = 1024 * 1024;

/** @param {Status} status */
export function conversationPicker(status) {
  const onchange = (/** @type {{target: HTMLSelectElement}} */ event) => chooseConversation(event.target.value);
  return h("div.row.picker", {},
    status.conversations.length > 0 &&
      select({ "aria-label": t("Conversation", "表示する会話"), value: state.chosen, onchange },
        status.conversations.map(({ id, purpose }) => [id, dotted(id, purpose)])),
    button(t("New", "新規"), () => newConversation(status),
      { icon: "plus", label: t("New conversation", "新規の会話") }));
}

/** @param {Status} status */
async function newConversation(status) {
  /** @type {{name: string, text: string}[]} */
  let examples = [];
  openSheet(t("New conversation", "新しい会話"), () => [
    h("h3", {}, t("From a charter", "チャーターから作る")),
    h("div.chips", {},
      examples.map(({ name, text }) => button(name, () => fillIn(text))),
      h("label.button", { "data-look": "quiet" },
        h("input.unseen", { type: "file", onchange: readFile }),
        t("Open a file…", "ファイルを開く…"))),
    sheetForm(create,
      field(t("Charter (YAML)", "チャーター（YAML）"), h("textarea.code", {
        id: "charter", name: "charter", rows: 9, required: true, wrap: "off", ...VERBATIM,
        placeholder: t("band: lobby\npurpose: Small talk", "band: lobby\npurpose: 来場者と雑談"),
      }), t("Pick an example, open a file, or paste one.", "例を選ぶか、ファイルを開くか、貼り付けてください。")),
      submitButton(t("Create", "作成する"))),
    h("h3", {}, t("Or follow a room", "またはルームに参加する")),
    status.link ? followForm() : note(t(
      "This venue is on the LAN only. “stackchan-bridge init” connects it to a homeserver.",
      "この会場は LAN のみで動いています。「stackchan-bridge init」でホームサーバーにつなげます。",
    )),
  ]);
  examples = (await lookUp({ query: "exampleCharters" })) ?? [];
  change({});
}

/** @param {string} charter */
function fillIn(charter) {
  const input = document.getElementById("charter");
  if (input instanceof HTMLTextAreaElement) input.value = charter;
}

/** @param {{target: HTMLInputElement}} event */
async function readFile({ target }) {
  const file = target.files?.[0];
  if (!file) return;
  const bytes = file.size <= CHARTER_BYTES && (await file.arrayBuffer().catch(() => null));
  if (bytes) fillIn(decode(new Uint8Array(bytes)));
  else complain(t("That file cannot be read, or is over 1 MiB.", "ファイルを読めないか、1 MiB を超えています。"));
  // Otherwise the same file, once corrected, would not count as a change.
  target.value = "";
}

/**
 * Editors on Windows also save as UTF-16 and Shift_JIS.
 * @param {Uint8Array} bytes
 */
function decode(bytes) {
  const encoding = { 0xff: "utf-16le", 0xfe: "utf-16be" }[bytes[0]] ?? "utf-8";
  try {
    return new TextDecoder(encoding, { fatal: true }).decode(bytes);
  } catch {
    return new TextDecoder("shift_jis").decode(bytes);
  }
}

/** @param {Record<string, string>} fields */
async function create({ charter }) {
  const before = state.status?.conversations.map(({ id }) => id) ?? [];
  const done = t("Created. Now invite some robots.", "作成しました。ロボットを招待しましょう。");
  if (!(await perform({ command: "createConversation", charter }, { done }))) return false;
  const created = state.status?.conversations.find(({ id }) => !before.includes(id));
  if (created) await chooseConversation(created.id);
  return true;
}

function followForm() {
  /** @param {Record<string, string>} fields */
  async function follow({ room }) {
    const done = t("The venue enters as soon as it is admitted.", "入室が許可されしだい参加します。");
    const isAsked = await perform({ command: "follow", room: room.normalize("NFKC") }, { done });
    // That is where it says how entering goes.
    if (isAsked) change({ tab: "venue" });
    return isAsked;
  }
  const input = { name: "room", required: true, placeholder: "#talk:example.org", ...VERBATIM };
  return sheetForm(follow,
    field(t("Room address or matrix.to link", "ルームのアドレスか matrix.to のリンク"), h("input", input)),
    submitButton(t("Follow", "参加する"), "plain"));
}

/** @param {string} conversation Its id, or a room that is not yet entered. */
export function unfollow(conversation) {
  askFirst({
    title: t(`Leave ${conversation}?`, `${conversation} から退出しますか？`),
    consequence: t("This venue and its robots leave the room. The record stays.",
      "この会場とロボットがルームを出ます。記録は残ります。"),
    verb: t("Leave", "退出する"),
  }, () => perform({ command: "unfollow", conversation }));
}

/** @param {Conversation} talk */
export function closeButton({ id, origin }) {
  if (origin === "charter") return null;
  if (origin !== "console") {
    return button(t("Leave this room", "このルームから退出"), () => unfollow(id), { look: "quiet" });
  }
  const close = () =>
    askFirst({
      title: t(`Remove ${id}?`, `${id} を削除しますか？`),
      consequence: t(
        "It stops and leaves this list. Export its transcript first if you want it here; the gateway keeps the record.",
        "会話は止まり、一覧から消えます。記録はゲートウェイに残りますが、ここから書き出すなら先に済ませてください。",
      ),
      verb: t("Remove", "削除する"),
    }, () => perform({ command: "closeConversation", conversation: id }));
  return button(t("Remove this conversation", "この会話を削除"), close, { look: "quiet" });
}
