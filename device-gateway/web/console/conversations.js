// Choosing, creating, following and closing conversations.

import { editCharter, newCharter } from "./charter-form.js";
import { lookUp, perform } from "./commands.js";
import { VERBATIM, button, field, form, note, select, submitButton } from "./controls.js";
import { fileButton, fillIn } from "./files.js";
import { chooseConversation } from "./refresh.js";
import { outcome } from "./set-up/attempts.js";
import { askFirst, openSheet, sheetForm } from "./sheet.js";
import { change, state } from "./state.js";
import { h } from "./view.js";
import { dotted, t } from "./words.js";

/** @import {Conversation, Status} from "./types.js" */

/** @param {Status} status */
export function conversationPicker(status) {
  const onchange = (/** @type {{target: HTMLSelectElement}} */ event) => chooseConversation(event.target.value);
  return h("div.row.picker", {},
    status.conversations.length > 0 &&
      select({ "aria-label": t("console-conversation"), value: state.chosen, onchange },
        status.conversations.map(({ id, purpose }) => [id, dotted(id, purpose)])),
    button(t("console-new"), () => newConversation(status),
      { icon: "plus", label: t("console-new-conversation-label") }));
}

/** @param {Status} status */
async function newConversation(status) {
  /** @type {{name: string, text: string}[]} */
  let examples = [];
  openSheet(t("console-new-conversation-title"), () => [
    state.settings && formStarter(examples),
    h("h3", {}, t("console-from-a-charter")),
    h("div.chips", {},
      examples.map(({ name, text }) => button(name, () => fillIn("charter", text))),
      fileButton("charter")),
    sheetForm(create,
      field(t("console-charter-yaml"), h("textarea.code", {
        id: "charter", name: "charter", rows: 9, required: true, wrap: "off", "data-draft": "charter", ...VERBATIM,
        placeholder: t("console-charter-placeholder"),
      }), t("console-charter-hint")),
      submitButton(t("console-create"))),
    h("h3", {}, t("console-or-follow-a-room")),
    status.link ? followForm() : note(t("console-follow-lan-only")),
  ]);
  examples = (await lookUp({ query: "exampleCharters" })) ?? [];
  change({});
}

/** @param {{name: string, text: string}[]} examples */
function formStarter(examples) {
  /** @param {Record<string, string>} fields */
  const open = ({ start }) => newCharter(examples.find(({ name }) => name === start)?.text ?? "band: chat", create);
  /** @type {[string, string][]} */
  const starts = examples.map(({ name }) => [name, name]);
  return [
    h("h3", {}, t("console-charter-in-a-form")),
    form(open,
      field(t("console-charter-start-from"), select({ name: "start" }, [["", t("console-charter-blank")], ...starts])),
      submitButton(t("console-charter-open-form"), "plain"),
      outcome("charter")),
  ];
}

/** @param {Conversation} talk */
export function charterButton({ id, origin }) {
  const isOwn = origin === "charter" || origin === "console";
  return isOwn && state.settings && button(t("console-charter-edit"), () => editCharter(id));
}

/** @param {Record<string, string>} fields */
async function create({ charter }) {
  const before = state.status?.conversations.map(({ id }) => id) ?? [];
  const done = t("console-created");
  if (!(await perform({ command: "createConversation", charter }, { done }))) return false;
  const created = state.status?.conversations.find(({ id }) => !before.includes(id));
  if (created) await chooseConversation(created.id);
  return true;
}

function followForm() {
  /** @param {Record<string, string>} fields */
  async function follow({ room }) {
    const done = t("console-follow-done");
    const isAsked = await perform({ command: "follow", room: room.normalize("NFKC") }, { done });
    // That is where it says how entering goes.
    if (isAsked) change({ tab: "venue" });
    return isAsked;
  }
  const input = { name: "room", required: true, placeholder: "#talk:example.org", ...VERBATIM };
  return sheetForm(follow,
    field(t("console-room-address"), h("input", input)),
    submitButton(t("console-follow"), "plain"));
}

/** @param {string} conversation Its id, or a room that is not yet entered. */
export function unfollow(conversation) {
  askFirst({
    title: t("console-unfollow-title", { conversation }),
    consequence: t("console-unfollow-consequence"),
    verb: t("console-unfollow-verb"),
  }, () => perform({ command: "unfollow", conversation }));
}

/** @param {Conversation} talk */
export function closeButton({ id, origin }) {
  if (origin === "charter") return null;
  if (origin !== "console") {
    return button(t("console-leave-this-room"), () => unfollow(id), { look: "quiet" });
  }
  const close = () =>
    askFirst({
      title: t("console-close-title", { id }),
      consequence: t("console-close-consequence"),
      verb: t("console-close-verb"),
    }, () => perform({ command: "closeConversation", conversation: id }));
  return button(t("console-remove-conversation"), close, { look: "quiet" });
}
