import { Head } from "./head.js";
import { after, attempt } from "./system.js";

const EMOTIONS = ["neutral", "happy", "sad", "angry", "sleepy", "doubt"];
const REACTION_MS = 3000;

/**
 * What the audience sees: the face, the head and the balloon. While a line lasts, the face and the balloon are its own.
 * @implements {Stage}
 */
export class Presence {
  #body;
  #head;
  /** The first that is not empty shows. */
  #notices = { bluetooth: "", news: "", link: "" };
  #speaking = false;
  #stopTimer = () => {};

  /** @param {Body} body */
  constructor(body) {
    this.#body = body;
    this.#head = new Head(body.motion);
  }

  /**
   * @param {"bluetooth" | "news" | "link"} source
   * @param {string} notice Shown between lines. An empty one takes back that source's last.
   */
  notify(source, notice) {
    const before = this.#notice();
    this.#notices[source] = notice;
    if (!this.#speaking && this.#notice() !== before) this.#show(this.#notice());
  }

  /**
   * @param {string} reaction
   * @param {number} yawDegrees
   */
  react(reaction, yawDegrees = 0) {
    this.#head.move(reaction === "nod" || reaction === "shake" ? reaction : "look", yawDegrees);
    if (this.#speaking || !EMOTIONS.includes(reaction)) return;
    this.#feel(reaction);
    this.#stopTimer = after(REACTION_MS, () => this.#feel("neutral"));
  }

  /** @param {Emotion} emotion */
  beginLine(emotion) {
    this.#speaking = true;
    this.#feel(emotion);
    this.#head.faceFront();
  }

  /** @param {string} text */
  caption(text) {
    this.#show(this.#body.canShow(text) ? text : "");
  }

  endLine() {
    this.#speaking = false;
    this.#feel("neutral");
    this.#show(this.#notice());
  }

  #notice() {
    return Object.values(this.#notices).find(Boolean) ?? "";
  }

  /** @param {string} name */
  #feel(name) {
    this.#stopTimer();
    const emotion = /** @type {Emotion} */ (EMOTIONS.includes(name) ? name : "neutral");
    attempt(() => this.#body.setEmotion(emotion));
  }

  /** @param {string} text */
  #show(text) {
    attempt(() => (text ? this.#body.showBalloon(text) : this.#body.hideBalloon()));
  }
}
