import { Head } from "./head.js";
import { after, attempt } from "./system.js";

const EMOTIONS = ["neutral", "happy", "sad", "angry", "sleepy", "doubt"];
const REACTION_MS = 3000;
const NEWS_MS = 5000;

/**
 * What the audience sees: the face, the head and the balloon. While a line lasts, the face and the balloon are its own.
 * @implements {Stage}
 */
export class Presence {
  #body;
  #head;
  #language;
  /** The first that is not empty shows. */
  #notices = { bluetooth: "", news: "", link: "" };
  #speaking = false;
  #stopTimer = () => {};
  #stopNewsTimer = () => {};

  /**
   * @param {Body} body
   * @param {string} [language]
   */
  constructor(body, language) {
    this.#body = body;
    this.#head = new Head(body.motion);
    this.#language = language;
  }

  get gesturing() {
    return this.#head.moving;
  }

  /**
   * @param {"bluetooth" | "news" | "link"} source
   * @param {Words} words Shown between lines. Empty ones take back that source's last.
   */
  notify(source, { ja, en }) {
    const before = this.#notice();
    this.#notices[source] = this.#language !== "en" && this.#body.canShow(ja) ? ja : en;
    // A touch takes an invitation at any time, so its address shows even over a line.
    if (this.#speaking && source === "bluetooth") this.#show(this.#notices.bluetooth);
    if (!this.#speaking && this.#notice() !== before) this.#show(this.#notice());
  }

  /**
   * Shows news for a few seconds.
   * @param {Words} words
   * @param {Emotion} [emotion]
   */
  tell(words, emotion) {
    this.notify("news", words);
    this.#stopNewsTimer();
    this.#stopNewsTimer = after(NEWS_MS, () => this.notify("news", { ja: "", en: "" }));
    if (emotion) this.#feelFor(NEWS_MS, emotion);
  }

  /**
   * @param {string} reaction
   * @param {number} yawDegrees
   */
  react(reaction, yawDegrees = 0) {
    this.#head.move(reaction === "nod" || reaction === "shake" ? reaction : "look", yawDegrees);
    if (EMOTIONS.includes(reaction)) this.#feelFor(REACTION_MS, reaction);
  }

  /** @param {Emotion} emotion */
  beginLine(emotion) {
    this.#speaking = true;
    this.#feel(emotion);
    this.#head.faceFront();
  }

  /** @param {string} text */
  caption(text) {
    if (!this.#notices.bluetooth) this.#show(this.#body.canShow(text) ? text : "");
  }

  endLine() {
    this.#speaking = false;
    this.#feel("neutral");
    this.#show(this.#notice());
  }

  #notice() {
    return Object.values(this.#notices).find(Boolean) ?? "";
  }

  /**
   * @param {number} ms
   * @param {string} name
   */
  #feelFor(ms, name) {
    if (this.#speaking) return;
    this.#feel(name);
    this.#stopTimer = after(ms, () => this.#feel("neutral"));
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
