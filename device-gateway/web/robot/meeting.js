// Shaking the phone together with a robot, or another phone, to meet it.

import { ShakeDetector } from "./shaking.js";

/** How long the phone waits to be shaken, and then for the gateway's word. */
const PATIENCE_MS = 15_000;
const SHOWN_MS = 10_000;

export class Meeting {
  /** @type {string | null} A step on the way, or how it has ended. */
  state = null;
  /** @type {string[]} */
  partners = [];
  #send;
  #onChange;
  #listening = new AbortController();
  #timer = 0;

  /**
   * @param {(shake: import("./shaking.js").Shake) => boolean} send
   * @param {() => void} onChange
   */
  constructor(send, onChange) {
    this.#send = send;
    this.#onChange = onChange;
  }

  get isUnderWay() {
    return this.state === "ready" || this.state === "sent";
  }

  /** Call it from a tap, or an iPhone refuses its sensor. */
  async begin() {
    if (!isSecureContext) return this.#enter("insecure");
    const ask = Reflect.get(window.DeviceMotionEvent ?? {}, "requestPermission");
    if (ask && (await ask.call(DeviceMotionEvent).catch(() => null)) !== "granted") return this.#enter("noSensor");
    this.#enter("ready", "noSensor");
    const detector = new ShakeDetector();
    let hasFelt = false;
    addEventListener("devicemotion", ({ accelerationIncludingGravity: felt, timeStamp }) => {
      if (felt?.x == null) return;
      if (!hasFelt) this.#expire(PATIENCE_MS, "unshaken");
      hasFelt = true;
      const shake = detector.feel({ at: timeStamp, vector: [felt.x, felt.y ?? 0, felt.z ?? 0] });
      if (!shake) return;
      if (this.#send(shake)) this.#enter("sent", "offline");
      else this.#enter("offline");
    }, { signal: this.#listening.signal });
  }

  /** @param {import("./frames.js").MeetingFrame} frame */
  hear(frame) {
    this.partners = frame.type === "met" ? frame.partners.map((card) => card.displayName) : [];
    this.#enter(frame.type === "met" ? "met" : frame.reason);
  }

  stop() {
    this.#enter(null);
  }

  /**
   * @param {string | null} state
   * @param {string | null} ifNothingComes
   */
  #enter(state, ifNothingComes = null) {
    this.#listening.abort();
    this.#listening = new AbortController();
    this.state = state;
    clearTimeout(this.#timer);
    if (state) this.#expire(ifNothingComes ? PATIENCE_MS : SHOWN_MS, ifNothingComes);
    this.#onChange();
  }

  /**
   * @param {number} ms
   * @param {string | null} next
   */
  #expire(ms, next) {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.#enter(next), ms);
  }
}
