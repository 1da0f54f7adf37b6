// The last lines of the talk.

/**
 * @typedef {object} Caption
 * @property {import("./frames.js").Participant} speaker
 * @property {string} eventId Unique only together with the speaker's id.
 * @property {string} text
 * @property {string} [key] The feed's name for it.
 * @property {boolean} [isOwn]
 * @property {boolean} [isNotice]
 * @property {string[]} [answers] The ids of the people's lines that it answers.
 */

const KEPT = 30;

export class Captions {
  /** @type {Caption[]} Oldest first. */
  all = [];

  /**
   * @param {Caption} caption
   * @returns {Caption} The one that was there already, if the line has come before.
   */
  add(caption) {
    const known = this.find(caption.speaker.id, caption.eventId);
    if (!known) this.all = [...this.all, caption].slice(-KEPT);
    return known ?? caption;
  }

  /**
   * @param {string} speakerId
   * @param {string} eventId
   */
  find(speakerId, eventId) {
    return this.all.find((caption) => caption.speaker.id === speakerId && caption.eventId === eventId);
  }

  /** @param {Caption | undefined} caption */
  remove(caption) {
    this.all = this.all.filter((other) => other !== caption);
  }

  clear() {
    this.all = [];
  }
}
