// Whether this tab offers to voice. Browsers allow sound only after a tap, so the wish and the offer are two things.

import { recall, remember } from "../shared/memory.js";
import { unlockSound } from "../shared/voice.js";

export class Sound {
  ownVoices = recall("stage.ownVoices") === "on";
  #isOffered = false;
  #send;

  /** @param {(frame: import("../shared/feed.js").StageFrame) => void} send */
  constructor(send) {
    this.#send = send;
  }

  /** Takes up the last visit's choice, or `?sound=on`, if the browser allows that with no tap. */
  async resume() {
    const wish = new URLSearchParams(location.search).get("sound") ?? recall("stage.sound");
    if (wish === "on" && (await unlockSound())) this.#offer(true);
  }

  /** @param {boolean} on */
  async turn(on) {
    remember("stage.sound", on ? "on" : null);
    this.#offer(on && (await unlockSound()));
  }

  /** @param {boolean} isVoicing A tab that does not voice must not take that over by changing a preference. */
  toggleOwnVoices(isVoicing) {
    this.ownVoices = !this.ownVoices;
    remember("stage.ownVoices", this.ownVoices ? "on" : null);
    if (isVoicing) this.repeat();
  }

  /** A new connection knows nothing of the last. */
  repeat() {
    if (this.#isOffered) this.#offer(true);
  }

  /** @param {boolean} on */
  #offer(on) {
    this.#isOffered = on;
    this.#send({ type: "sound", on, ownVoices: this.ownVoices });
  }
}
