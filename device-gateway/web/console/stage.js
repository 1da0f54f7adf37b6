// The stage, the visitors' switch, and the links that open the three pages.

import { address, showCode } from "./code.js";
import { perform } from "./commands.js";
import { button, card, field, pill, select, toggle } from "./controls.js";
import { signOut } from "./login.js";
import { askFirst } from "./sheet.js";
import { state } from "./state.js";
import { h } from "./view.js";
import { t } from "./words.js";

/** @import {Link, Status} from "./types.js" */

/** @param {Status} status */
export function stageCards({ stage, conversations }) {
  const { links } = state;
  const { screens, phones } = stage;
  const watching = screens > 0
    ? pill(t("console-screens", { screens }), "good")
    : pill(t("console-not-open"));

  /** @param {{target: HTMLSelectElement}} event */
  async function onchange({ target }) {
    await perform({ command: "setStage", conversation: target.value });
    target.value = state.status?.stage.conversation ?? "";
  }
  return [
    card(t("console-stage"), watching,
      conversations.length > 1 && field(t("console-on-stage"),
        select({ value: stage.conversation, onchange }, conversations.map(({ id }) => [id, id]))),
      screens > 0 && !stage.hasSound && h("p.advice", {}, t("console-stage-has-no-sound")),
      links && address(t("console-the-stages-link"), links.stage),
      links && h("div.actions", {},
        h("a.button", { href: links.stage.url, target: "_blank", rel: "noreferrer" },
          t("console-open-the-stage")),
        button(t("console-qr-code"),
          () => showCode(t("console-stage"), () => state.links?.stage, t("console-stage-link-hint")),
          { label: t("console-qr-code-of-the-stage") }))),
    card(t("console-visitors"), pill(t("console-phones", { phones }), phones > 0 ? "good" : "plain"),
      toggle(t("console-visitors-switch"), stage.visitors,
        (visitors) => perform({ command: "setStage", visitors })),
      links?.isLocal && h("p.advice", {}, t("console-links-are-local")),
      h("div.actions", {},
        button(t("console-renew-links"), renew),
        visitorsCode(stage.visitors ? links?.robot : null))),
  ];
}

/** @param {Link | null | undefined} link */
function visitorsCode(link) {
  const about = t("console-visitors-link-hint");
  return button(t("console-qr-code"), () => showCode(t("console-visitors"), () => state.links?.robot, about),
    { disabled: !link, label: t("console-qr-code-for-visitors") });
}

function renew() {
  const done = t("console-the-links-are-new");
  askFirst({
    title: t("console-renew-the-links"),
    consequence: t("console-renew-links-consequence"),
    verb: t("console-renew"),
  }, () => perform({ command: "setStage", renewKey: true }, { done }));
}

export function consoleCard() {
  const link = state.links?.console;
  const warning = t("console-own-link-warning");
  const askToSignOut = () =>
    askFirst({
      title: t("console-sign-out-title"),
      consequence: t("console-sign-out-consequence"),
      verb: t("console-sign-out"),
    }, signOut);
  return card(t("console-this-console"), null,
    h("div.actions", {},
      button(t("console-sign-out"), askToSignOut),
      link && button(t("console-open-on-a-phone"), () => showCode(t("console-console"), () => link, warning))));
}
