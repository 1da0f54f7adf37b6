// What agents of other venues ask for, and the operator's yes or no.

import { canSteer, steer } from "./commands.js";
import { button, note } from "./controls.js";
import { h } from "./view.js";
import { t } from "./words.js";

/** @import {Agent, Conversation, Status} from "./types.js" */

/** @param {Status} status */
export function awaitedClaims({ conversations }) {
  return conversations.filter(canSteer).flatMap((talk) =>
    talk.agents.filter(({ awaitsAYes }) => awaitsAYes).map((agent) => ({ talk, agent })));
}

/**
 * @param {Conversation} talk
 * @param {Agent} agent
 */
export function claimOf(talk, { participant: { id, name }, awaitsAYes, claimedSeat }) {
  if (!canSteer(talk) || !(awaitsAYes || claimedSeat)) return null;
  const allow = () => steer(talk, { action: "allow", agent: id }, t(`Said yes to ${name}.`, `${name}に許可しました。`));
  const refuse = () =>
    steer(talk, { action: "disallow", agent: id }, t(`Said no to ${name}.`, `${name}の申し出を断りました。`));
  // A no can be taken back for as long as the seat is empty.
  const mayAllow = awaitsAYes || talk.seats.some((seat) => seat.name === claimedSeat && !seat.holder);
  return h("li.claim", { key: `claim of ${id}` },
    awaitsAYes
      ? h("p.advice", {}, wish(name, claimedSeat))
      : note(t(`${name} asked for the seat ${claimedSeat}, and does not hold it.`,
        `${name}は席「${claimedSeat}」を求めましたが、着いていません。`)),
    mayAllow && h("div.actions", {},
      awaitsAYes && button(t("Say no", "断る"), refuse, { label: t(`Say no to ${name}`, `${name}の申し出を断る`) }),
      button(t("Say yes", "許可する"), allow, {
        icon: "check",
        look: awaitsAYes ? "primary" : undefined,
        label: t(`Say yes to ${name}`, `${name}に許可する`),
      })));
}

/**
 * The status does not tell a wish for time from a wish for a tool.
 * @param {string} name
 * @param {string | null} seat
 */
function wish(name, seat) {
  if (seat) {
    return t(`${name} asks for the seat ${seat}, which has powers.`, `${name}が、権限のある席「${seat}」を求めています。`);
  }
  return t(
    `${name} asks for minutes for each turn, or for a tool whose owner has its name. After a no it gets no seat.`,
    `${name}が、1回の発言に数分の時間、または同じ名前のツール担当を求めています。断ると席にも着けません。`,
  );
}
