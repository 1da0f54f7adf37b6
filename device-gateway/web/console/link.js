// The state of the link, the homeserver, the rooms and each other venue.

import { button, card, note, pill } from "./controls.js";
import { unfollow } from "./conversations.js";
import { h } from "./view.js";
import { dotted, duration, t } from "./words.js";

/** @import {Conversation, Status, Uplink, Way} from "./types.js" */
/** @import {View} from "./view.js" */

/**
 * @param {Status} status
 * @returns {string[]}
 */
export function linkProblems({ link, conversations }) {
  if (!link) return [];
  if (!link.up) return [t("console-link-down")];
  const venues = conversations.flatMap((talk) => talk.venues);
  const lost = new Set(venues.filter(({ isReachable }) => !isReachable).map(({ name }) => name));
  const rooms = [
    ...conversations.filter(({ room }) => room?.problem).map(({ id }) => id),
    ...Object.keys(link.awaitedRooms).filter((room) => link.awaitedRooms[room]),
  ];
  return [
    ...(link.homeserverProblem ? [t("console-homeserver-problem")] : []),
    ...[...lost].map((name) => t("console-name-is-out-of-reach", { name })),
    ...rooms.map((room) => t("console-room-problem", { room })),
  ];
}

/** @param {Status} status */
export function matrixCards({ link, conversations }) {
  if (!link) {
    return card(t("console-connections"), pill(t("console-lan-only")), note(t("console-no-homeserver")));
  }
  const others = conversations.flatMap(venuesOf);
  return [
    card(t("console-connections"), null, h("ul.list", {}, hops(link), conversations.map(roomOf), otherRooms(link))),
    card(t("console-other-venues"), null,
      h("ul.list", {}, others),
      others.length === 0 && note(t("console-none-has-joined-yet")),
      link.hostUser && note([t("console-host-user-hint"), h("code", {}, link.hostUser)])),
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
  const homeserver = homeserverProblem ? pill(t("console-problem"), "bad") : pill(t("console-fine"), "good");
  return [
    item("link", t("console-link-to-matrix"),
      up ? pill(t("console-up"), "good") : pill(t("console-down"), "bad"),
      !up && problem(why),
      !up && note(t("console-link-down-advice")),
      queued > 0 && note(t("console-queued", { queued })),
      notSent > 0 && note(t("console-not-sent", { count: notSent }))),
    item("homeserver", t("console-homeserver"),
      up || homeserverProblem ? homeserver : pill(t("console-unknown")),
      problem(homeserverProblem)),
  ];
}

/** @param {Conversation} talk */
function roomOf({ id, room, hosting, way, privateWaiting }) {
  if (!room) return null;
  const role = {
    home: t("console-hosted-here"),
    follower: t("console-following"),
    standIn: t("console-standing-in"),
  };
  return item(id, id, pill(role[hosting], room.problem || hosting === "standIn" ? "warn" : "plain"),
    note(dotted(room.alias ?? room.id ?? t("console-no-room-yet"), room.encrypted && t("console-encrypted"))),
    hosting === "standIn" && note(t("console-standing-in-hint")),
    way && wayOf(way),
    privateWaiting > 0 &&
      note(t("console-private-waiting", { count: privateWaiting })),
    problem(room.problem));
}

/** @param {Way} way */
function wayOf({ by, why, isPaced, silent, delayMs }) {
  const byLane = delayMs === null
    ? t("console-by-lane")
    : t("console-by-lane-in", { delay: delayMs });
  const byRoom = isPaced
    ? t("console-by-room-paced")
    : t("console-by-room");
  return [
    by === "lane" && note(byLane),
    by === "room" && [note(byRoom), problem(why)],
    silent.map((name) => note(t("console-silent-on-lane", { name }))),
  ];
}

/** @param {Uplink} link */
function otherRooms({ awaitedRooms, dormantRooms }) {
  /** @param {string} name */
  const leave = (name) =>
    button(t("console-leave"), () => unfollow(name), { label: t("console-leave-label", { name }) });
  return [
    Object.entries(awaitedRooms).map(([room, why]) =>
      item(room, room, leave(room), note(t("console-room-awaited")), problem(why))),
    Object.entries(dormantRooms).map(([id, room]) =>
      item(id, id, leave(id), note(dotted(room, t("console-room-dormant"))))),
  ];
}

/** @param {Conversation} talk */
function venuesOf({ id, venues }) {
  return venues.map(({ name, isHome, isReachable, silentMs }) => {
    const long = silentMs !== null && duration(silentMs);
    const verdict = isReachable ? pill(t("console-in-reach"), "good") : pill(t("console-out-of-reach"), "bad");
    return item(`${id} ${name}`, name, verdict,
      note(dotted(id, isHome && t("console-hosts-it"), long && t("console-last-heard", { duration: long }))));
  });
}
