/** A voice from the cloud may take this long to begin. */
const GRACE_MS = 10_000;
const ERROR_CHARS = 200;

/**
 * @typedef {object} ShellPorts
 * @property {Send} send
 * @property {After} after
 * @property {(text: string) => {text: string, ms: number}[]} split
 * @property {(text: string) => Promise<Said>} say
 * @property {Stage} stage
 */

/** Says each `play`, one after another, and reports `played`. */
export class Shell {
  #ports;
  /** @type {Play[]} */
  #waiting = [];
  /** @type {Play | undefined} */
  #current;
  /** Stays true after a cancel, since the firmware cannot stop a sentence. */
  #busy = false;
  /** @type {DeviceFrame | undefined} */
  #lastReport;

  /** @param {ShellPorts} ports */
  constructor(ports) {
    this.#ports = ports;
  }

  /** @param {GatewayFrame} frame */
  receive(frame) {
    switch (frame.type) {
      case "play":
        this.#waiting.push(frame);
        if (!this.#busy) this.#work();
        break;
      case "cancel":
        this.#waiting = this.#waiting.filter((play) => play.playId !== frame.playId);
        if (this.#current && this.#current.playId === frame.playId) this.#end();
        break;
      case "welcome":
        // It may have gone into a socket that was already dead, and the gateway ignores a repeat.
        if (this.#lastReport) this.#ports.send(this.#lastReport);
    }
  }

  async #work() {
    this.#busy = true;
    for (let play; (play = this.#waiting.shift());) {
      this.#current = play;
      const error = await this.#speak(play).catch((reason) => String(reason).slice(0, ERROR_CHARS));
      if (this.#current !== play) continue;
      this.#lastReport = { type: "played", playId: play.playId, error };
      this.#ports.send(this.#lastReport);
      this.#end();
    }
    this.#busy = false;
  }

  /**
   * @param {Play} play
   * @returns {Promise<undefined>}
   */
  async #speak(play) {
    const { split, stage } = this.#ports;
    stage.beginLine(play.emotion ?? "neutral");
    for (const { text, ms } of split(play.text)) {
      if (this.#current !== play) return;
      stage.caption(text);
      const said = await this.#sayWithin(text, 2 * ms + GRACE_MS);
      if (!said.success) throw said.reason || "the voice failed";
    }
  }

  /**
   * Some voices never report the end of their sound.
   * @param {string} text
   * @param {number} ms
   * @returns {Promise<Said>}
   */
  #sayWithin(text, ms) {
    return new Promise((resolve, reject) => {
      const saying = this.#ports.say(text);
      const stopTimer = this.#ports.after(ms, () => reject("the voice did not finish"));
      saying.then(resolve, reject).then(stopTimer);
    });
  }

  #end() {
    this.#current = undefined;
    this.#ports.stage.endLine();
  }
}
