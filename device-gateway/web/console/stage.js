// The stage, the visitors' switch, and the links that open the three pages.

import { qrOutline } from "../shared/qr.js";
import { perform } from "./commands.js";
import { button, card, field, note, pill, select, toggle } from "./controls.js";
import { signOut } from "./login.js";
import { askFirst, openSheet } from "./sheet.js";
import { state } from "./state.js";
import { h } from "./view.js";
import { t } from "./words.js";

/** @import {Link, Status} from "./types.js" */

/** @param {Status} status */
export function stageCards({ stage, conversations }) {
  const { links } = state;
  const { screens, phones } = stage;
  const watching = screens > 0
    ? pill(t(`Screens: ${screens}`, `${screens}画面で表示中`), "good")
    : pill(t("Not open", "未表示"));

  /** @param {{target: HTMLSelectElement}} event */
  async function onchange({ target }) {
    await perform({ command: "setStage", conversation: target.value });
    target.value = state.status?.stage.conversation ?? "";
  }
  return [
    card(t("Stage", "ステージ"), watching,
      conversations.length > 1 && field(t("On stage", "ステージに出す会話"),
        select({ value: stage.conversation, onchange }, conversations.map(({ id }) => [id, id]))),
      screens > 0 && !stage.hasSound && h("p.advice", {}, t(
        "No stage has its sound on, so nobody voices people and other venues. Turn it on at the stage.",
        "ステージの音がオフのため、人やほかの会場の発言は読み上げられません。ステージ側でオンにしてください。",
      )),
      links && address(t("The stage's link", "ステージのリンク"), links.stage),
      links && h("div.actions", {},
        h("a.button", { href: links.stage.url, target: "_blank", rel: "noreferrer" },
          t("Open the stage", "ステージを開く")),
        button(t("QR code", "QR コード"), () => showCode(t("Stage", "ステージ"), links.stage, t(
          "This link can only watch and voice.",
          "このリンクでできるのは、表示と読み上げだけです。",
        )), { label: t("QR code of the stage", "ステージの QR コード") }))),
    card(t("Visitors", "来場者"), pill(t(`Phones: ${phones}`, `スマホ ${phones}台`), phones > 0 ? "good" : "plain"),
      toggle(t("Let visitors join and ask", "来場者の参加と質問を受け付ける"), stage.visitors,
        (visitors) => perform({ command: "setStage", visitors })),
      links?.isLocal && h("p.advice", {}, t(
        "These links work on the gateway's own computer only. For phones, have it listen on the LAN (--listen).",
        "このリンクはゲートウェイのパソコンでしか開けません。スマホから使うには LAN で待ち受けます（--listen）。",
      )),
      h("div.actions", {},
        button(t("Renew links", "リンクを更新"), renew),
        visitorsCode(stage.visitors ? links?.robot : null))),
  ];
}

/** @param {Link | null | undefined} link */
function visitorsCode(link) {
  const about = t("Scan it, and a phone is a Stack-chan.", "読み取ると、スマホがスタックチャンになります。");
  return button(t("QR code", "QR コード"), () => link && showCode(t("Visitors", "来場者"), link, about),
    { disabled: !link, label: t("QR code for visitors", "来場者用の QR コード") });
}

function renew() {
  const done = t("The links are new.", "リンクを更新しました。");
  askFirst({
    title: t("Renew the links?", "リンクを更新しますか？"),
    consequence: t(
      "The stage's link and the visitors' QR code stop working. Open the stage again with its new link.",
      "いまのステージのリンクと来場者の QR コードは使えなくなります。ステージは新しいリンクで開き直してください。",
    ),
    verb: t("Renew", "更新する"),
  }, () => perform({ command: "setStage", renewKey: true }, { done }));
}

export function consoleCard() {
  const link = state.links?.console;
  const warning = t(
    "Whoever scans this runs the venue. Keep it out of visitors' sight.",
    "読み取った人は誰でも会場を操作できます。来場者には見せないでください。",
  );
  const askToSignOut = () =>
    askFirst({
      title: t("Sign out?", "ログアウトしますか？"),
      consequence: t("This browser forgets the token. The venue runs on.",
        "このブラウザーからトークンを消します。会場は動き続けます。"),
      verb: t("Sign out", "ログアウト"),
    }, signOut);
  return card(t("This console", "このコンソール"), null,
    h("div.actions", {},
      button(t("Sign out", "ログアウト"), askToSignOut),
      link && button(t("Open on a phone", "スマホで開く"), () => showCode(t("Console", "コンソール"), link, warning))));
}

/**
 * A field to copy from, since a page on plain http has no clipboard.
 * @param {string} label
 * @param {Link} link
 */
function address(label, { url }) {
  const onfocus = (/** @type {{target: HTMLInputElement}} */ event) => event.target.select();
  return h("input.code", { readonly: true, value: url, "aria-label": label, onfocus });
}

/**
 * @param {string} title
 * @param {Link} link
 * @param {string} about
 */
function showCode(title, link, about) {
  const { viewBox, d } = qrOutline(link.qr);
  openSheet(title, () => [
    note(about),
    h("svg.qr", { viewBox, role: "img", "aria-label": t("QR code", "QR コード") }, h("path", { d })),
    address(t("Link", "リンク"), link),
  ]);
}
