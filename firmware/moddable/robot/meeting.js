import Modules from "modules";

import { met, notMet, OLD_GATEWAY } from "./notices.js";
import { attempt } from "./system.js";

/** Shake to meet: tells the gateway of a shake, and the owner of what came of it. */
export class Meeting {
  #body;
  #presence;
  #shaken = false;

  /**
   * @param {Body} body
   * @param {import("./presence.js").Presence} presence
   */
  constructor(body, presence) {
    this.#body = body;
    this.#presence = presence;
  }

  /** @param {Send} send */
  watch(send) {
    /** @param {Shake} frame */
    const onShake = (frame) => {
      this.#shaken = true;
      send(frame);
    };
    attempt(() => {
      const imu = this.#body.openImu();
      if (imu) Modules.importNow("robot/sensor")(imu, () => this.#presence.gesturing, onShake);
    });
  }

  /** @param {GatewayFrame} frame */
  receive(frame) {
    if (frame.type === "met") {
      const names = frame.partners.map((card) =>
        this.#body.canShow(card.displayName) ? card.displayName : card.agentId,
      );
      this.#presence.tell(met(names), "happy");
    } else if (frame.type === "notMet") {
      this.#presence.tell(notMet(frame.reason));
    } else if (frame.type === "error" && frame.code === "unknownType" && this.#shaken) {
      this.#presence.tell(OLD_GATEWAY);
    } else {
      return;
    }
    this.#shaken = false;
  }
}
