// Says a line aloud. With no sound it mouths the words for as long as they take, so that the caption can be read.

import { pause } from "../shared/pause.js";
import { estimateMs, speak, unlockSound } from "../shared/voice.js";

/** @import { PlayFrame } from "./frames.js" */

export class Shell {
  /** @type {PlayFrame | null} */
  saying = null;
  /** @type {"on" | "off" | "locked"} "locked": the browser wants a tap first, as it does after a reload. */
  sound = "on";
  /** The browser could not make the last line heard. */
  hasFailed = false;
  #hush = new AbortController();
  #onChange;

  /** @param {() => void} onChange */
  constructor(onChange) {
    this.#onChange = onChange;
  }

  /** Works if it is called from a tap or a key press. */
  async turnOn() {
    this.sound = "on";
    if (!(await unlockSound()) && this.sound === "on") this.sound = "locked";
    this.#onChange();
  }

  turnOff() {
    this.sound = "off";
    this.#hush.abort();
    this.#onChange();
  }

  /**
   * @param {PlayFrame} line
   * @param {AbortSignal} cut
   */
  async say(line, cut) {
    const end = performance.now() + estimateMs(line.text);
    const hush = (this.#hush = new AbortController());
    cut.addEventListener("abort", () => hush.abort());
    this.saying = line;
    this.#onChange();

    const voice = { speakerId: line.speaker.id, emotion: line.emotion, signal: hush.signal };
    const outcome = this.sound === "on" ? await speak(line.text, voice) : "cut";
    this.hasFailed = outcome === "failed";
    this.#onChange();
    if (outcome !== "heard") await pause(end - performance.now(), cut);

    if (this.saying === line) this.saying = null;
    this.#onChange();
  }
}
