// The state of the link, the homeserver, the rooms and each other venue.

import { button, card, note, pill } from "./controls.js";
import { unfollow } from "./conversations.js";
import { h } from "./view.js";
import { dotted, duration, t } from "./words.js";

/** @import {Conversation, Status, Uplink} from "./types.js" */
/** @import {View} from "./view.js" */

/**
 * @param {Status} status
 * @returns {string[]}
 */
export function linkProblems({ link, conversations }) {
  if (!link) return [];
  if (!link.up) return [t("The link to Matrix is down", "Matrix との接続が切れています")];
  const venues = conversations.flatMap((talk) => talk.venues);
  const lost = new Set(venues.filter(({ isReachable }) => !isReachable).map(({ name }) => name));
  const rooms = [
    ...conversations.filter(({ room }) => room?.problem).map(({ id }) => id),
    ...Object.keys(link.awaitedRooms).filter((room) => link.awaitedRooms[room]),
  ];
  return [
    ...(link.homeserverProblem ? [t("The homeserver has a problem", "ホームサーバーに問題があります")] : []),
    ...[...lost].map((name) => t(`${name} is out of reach`, `${name} と通信できません`)),
    ...rooms.map((room) => t(`A problem with ${room}`, `${room} に問題があります`)),
  ];
}

/** @param {Status} status */
export function matrixCards({ link, conversations }) {
  if (!link) {
    return card(t("Connections", "接続"), pill(t("LAN only", "LAN のみ")), note(t(
      "This venue has no homeserver, so no other venue can join. “stackchan-bridge init” connects it to one.",
      "ホームサーバーがないため、ほかの会場とはつながりません。「stackchan-bridge init」で接続できます。",
    )));
  }
  const others = conversations.flatMap(venuesOf);
  return [
    card(t("Connections", "接続"), null, h("ul.list", {}, hops(link), conversations.map(roomOf), otherRooms(link))),
    card(t("Other venues", "ほかの会場"), null,
      h("ul.list", {}, others),
      others.length === 0 && note(t("None has joined yet.", "まだ参加している会場はありません。")),
      link.hostUser && note([
        t("To join another venue's room, have it invite ",
          "ほかの会場のルームに入るには、次の ID を招待してもらいます: "),
        h("code", {}, link.hostUser),
      ])),
  ];
}

/**
 * @param {string} key
 * @param {string} name
 * @param {View} verdict
 * @param {...View} details
 */
function item(key, name, verdict, ...details) {
  return h("li", { key }, h("div.row", {}, h("strong.grow", {}, name), verdict), details);
}

/** @param {string | null} words The gateway's own, which are English. */
function problem(words) {
  return words && h("p.advice", { lang: "en" }, words);
}

/** @param {Uplink} link */
function hops({ up, problem: why, homeserverProblem, queued, notSent }) {
  const homeserver = homeserverProblem ? pill(t("Problem", "問題あり"), "bad") : pill(t("Fine", "正常"), "good");
  return [
    item("link", t("Link to Matrix", "Matrix との接続"),
      up ? pill(t("Up", "接続中"), "good") : pill(t("Down", "切断"), "bad"),
      !up && problem(why),
      !up && note(t(
        "The robots here talk on, and the gateway keeps trying. “stackchan-bridge doctor” names the fix.",
        "この会場の会話は続き、ゲートウェイは再接続を試みます。直し方は「stackchan-bridge doctor」で分かります。",
      )),
      queued > 0 && note(t(`Messages waiting to go out: ${queued}`, `送信待ちのメッセージ: ${queued}件`)),
      notSent > 0 &&
        note(t(`Not sent, since the outbox was full: ${notSent}`, `送信箱が満杯で送れなかった数: ${notSent}件`))),
    item("homeserver", t("Homeserver", "ホームサーバー"),
      up || homeserverProblem ? homeserver : pill(t("Unknown", "不明")),
      problem(homeserverProblem)),
  ];
}

/** @param {Conversation} talk */
function roomOf({ id, room, hosting }) {
  if (!room) return null;
  const role = {
    home: t("Hosted here", "ここがホスト"),
    follower: t("Following", "参加中"),
    standIn: t("Standing in", "代行中"),
  };
  return item(id, id, pill(role[hosting], room.problem || hosting === "standIn" ? "warn" : "plain"),
    note(dotted(room.alias ?? room.id ?? t("No room yet", "ルームは未作成"),
      room.encrypted && t("encrypted", "暗号化"))),
    hosting === "standIn" && note(t(
      "The hosting venue is out of reach, so this one gives its own robots their turns.",
      "ホスト会場と通信できないため、この会場が自分のロボットの順番を決めています。",
    )),
    problem(room.problem));
}

/** @param {Uplink} link */
function otherRooms({ awaitedRooms, dormantRooms }) {
  /** @param {string} name */
  const leave = (name) =>
    button(t("Leave", "退出"), () => unfollow(name), { label: t(`Leave ${name}`, `${name} から退出`) });
  return [
    Object.entries(awaitedRooms).map(([room, why]) =>
      item(room, room, leave(room), note(t("Not in yet. Still trying.", "まだ入室できていません。再試行中です。")),
        problem(why))),
    Object.entries(dormantRooms).map(([id, room]) =>
      item(id, id, leave(id),
        note(dotted(room, t("in the room, but not running", "入室中ですが、会話は動いていません"))))),
  ];
}

/** @param {Conversation} talk */
function venuesOf({ id, venues }) {
  return venues.map(({ name, isHome, isReachable, silentMs }) => {
    const long = silentMs !== null && duration(silentMs);
    const verdict = isReachable ? pill(t("In reach", "通信中"), "good") : pill(t("Out of reach", "通信不可"), "bad");
    return item(`${id} ${name}`, name, verdict,
      note(dotted(id, isHome && t("hosts it", "ホスト"),
        long && t(`last heard ${long} ago`, `最後の通信は${long}前`))));
  });
}
