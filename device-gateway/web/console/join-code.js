// The code with which a robot pairs without waiting for approval.

import { perform } from "./commands.js";
import { button, card, note } from "./controls.js";
import { refresh } from "./refresh.js";
import { askFirst, openSheet } from "./sheet.js";
import { state } from "./state.js";
import { h } from "./view.js";
import { t } from "./words.js";

export function joinCodeCard() {
  return card(t("console-join-code"), null,
    note(t("console-join-code-hint")),
    h("div.actions", {},
      button(t("console-renew-the-code"), renew),
      button(t("console-show-the-code"), show)));
}

/** Only on request, since visitors can see the operator's screen. */
async function show() {
  await refresh({ thorough: true });
  openSheet(t("console-join-code"), () => [
    note(t("console-join-code-warning")),
    h("input.code", { readonly: true, value: state.joinCode, "aria-label": t("console-code") }),
  ]);
}

function renew() {
  const done = t("console-the-join-code-is-new");
  askFirst({
    title: t("console-renew-the-join-code"),
    consequence: t("console-renew-code-consequence"),
    verb: t("console-renew"),
  }, () => perform({ command: "renewJoinCode" }, { done }));
}
