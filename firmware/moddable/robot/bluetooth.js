import { Pieces, shortCard, statusBytes } from "../core/invitation-bytes.js";
import { Invitations } from "../core/invitation.js";
import { openUart } from "./bluetooth-uart.js";
import { after } from "./system.js";

/**
 * Advertises the robot, and takes an invitation to a gateway once its screen is touched.
 * @param {BluetoothHook} hook
 */
export default function offerBluetooth({ onTouch, card, notify, onInvited }) {
  /**
   * The address comes first, since a narrow balloon loses its end.
   * @param {string | undefined} host
   */
  const show = (host) => (host ? notify(`${host} に参加するなら画面をタッチ`, `${host} - touch to join`) : notify("", ""));
  const invitations = new Invitations({ after, onTouch, show, onInvited });
  const pieces = new Pieces();

  openUart(shortCard(card), {
    onRead: () => statusBytes(invitations.status, card.agentId),
    onWrite(piece) {
      const arrival = pieces.add(piece);
      if (arrival) invitations.receive(arrival);
    },
    onGone() {
      pieces.clear();
      invitations.withdraw();
    },
  });
}
