// The code with which a robot pairs without waiting for approval.

import { perform } from "./commands.js";
import { button, card, note } from "./controls.js";
import { refresh } from "./refresh.js";
import { askFirst, openSheet } from "./sheet.js";
import { state } from "./state.js";
import { h } from "./view.js";
import { t } from "./words.js";

export function joinCodeCard() {
  return card(t("Join code", "参加コード"), null,
    note(t("A new robot that has it needs no approval.", "このコードを持つ新しいロボットは、承認なしで参加できます。")),
    h("div.actions", {},
      button(t("Renew the code", "コードを更新"), renew),
      button(t("Show the code", "コードを表示"), show)));
}

/** Only on request, since visitors can see the operator's screen. */
async function show() {
  await refresh({ thorough: true });
  openSheet(t("Join code", "参加コード"), () => [
    note(t("Keep it out of visitors' sight.", "来場者には見せないでください。")),
    h("input.code", { readonly: true, value: state.joinCode, "aria-label": t("Code", "コード") }),
  ]);
}

function renew() {
  const done = t("The join code is new.", "参加コードを更新しました。");
  askFirst({
    title: t("Renew the join code?", "参加コードを更新しますか？"),
    consequence: t(
      "Printed QR codes and links with the old code stop admitting new robots. Paired robots stay paired, " +
        "and the visitors' QR code still works.",
      "古いコードの入った印刷済みの QR コードやリンクでは、新しいロボットは参加できなくなります。" +
        "登録済みのロボットと、来場者の QR コードはそのまま使えます。",
    ),
    verb: t("Renew", "更新する"),
  }, () => perform({ command: "renewJoinCode" }, { done }));
}
