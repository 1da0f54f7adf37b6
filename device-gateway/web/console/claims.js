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
  const allow = () => steer(talk, { action: "allow", agent: id }, t("console-said-yes-to-name", { name }));
  const refuse = () => steer(talk, { action: "disallow", agent: id }, t("console-said-no-to-name", { name }));
  // A no can be taken back for as long as the seat is empty.
  const mayAllow = awaitsAYes || talk.seats.some((seat) => seat.name === claimedSeat && !seat.holder);
  return h("li.claim", { key: `claim of ${id}` },
    awaitsAYes
      ? h("p.advice", {}, wish(name, claimedSeat))
      : note(t("console-claim-unmet", { name, seat: claimedSeat })),
    mayAllow && h("div.actions", {},
      awaitsAYes && button(t("console-say-no"), refuse, { label: t("console-say-no-to-name", { name }) }),
      button(t("console-say-yes"), allow, {
        icon: "check",
        look: awaitsAYes ? "primary" : undefined,
        label: t("console-say-yes-to-name", { name }),
      })));
}

/**
 * The status does not tell a wish for time from a wish for a tool.
 * @param {string} name
 * @param {string | null} seat
 */
function wish(name, seat) {
  return seat ? t("console-claim-seat", { name, seat }) : t("console-claim-time-or-tool", { name });
}
