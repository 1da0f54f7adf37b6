/** A finger that lands sooner was on its way before the address could be read. */
const READING_MS = 1000;
const WAITING_MS = 30_000;

/**
 * @typedef {object} InvitationPorts
 * @property {After} after
 * @property {(listener: () => void) => () => void} onTouch
 * @property {(host: string | undefined) => void} show Asks for the touch, or with no host ceases to.
 * @property {(invited: Invited) => void} onInvited
 */

/** Holds one invitation at a time, until the screen is touched or the time is up. */
export class Invitations {
  /** @type {InvitationStatus} */
  status = { ticket: 0, state: "idle" };
  #ports;
  /** @type {(() => void)[]} */
  #stops = [];

  /** @param {InvitationPorts} ports */
  constructor(ports) {
    this.#ports = ports;
  }

  /** @param {Arrival} arrival */
  receive({ ticket, invitation }) {
    // The address must not change under a finger.
    if (this.status.state === "waiting") return;
    this.status = { ticket, state: invitation ? "waiting" : "refused" };
    if (!invitation) return;

    const { after, onTouch, show, onInvited } = this.#ports;
    const { gateway, joinCode, host } = invitation;
    const take = () => {
      this.#end({ ticket, state: "taken" });
      onInvited({ gateway, joinCode });
    };
    show(host);
    this.#stops = [
      after(READING_MS, () => this.#stops.push(onTouch(take))),
      after(WAITING_MS, () => this.#end({ ticket, state: "untouched" })),
    ];
  }

  /** The sender has gone, and takes its invitation with it. */
  withdraw() {
    this.#end({ ticket: 0, state: "idle" });
  }

  /** @param {InvitationStatus} status */
  #end(status) {
    if (this.status.state === "waiting") this.#ports.show(undefined);
    this.status = status;
    for (const stop of this.#stops.splice(0)) stop();
  }
}
