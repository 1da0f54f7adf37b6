// What the faces do: who talks, who thinks, how each feels and where each looks.

/** @typedef {import("../shared/feed.js").Line} Line */
/** @typedef {import("./actor.js").Actor} Actor */

/**
 * @typedef {object} Moment
 * @property {Line | null} line The one in the caption.
 * @property {boolean} isSounding
 * @property {string | null} thinking
 * @property {boolean} isResting
 */

export class Acting {
  #actors;
  /** @type {Map<string, import("../shared/face.js").Emotion>} Listeners' feelings about the current line. */
  #feelings = new Map();
  /** @type {Map<string, "nod" | "shake">} Kept until the next drawing, since a newcomer has no face before that. */
  #gestures = new Map();

  /** @param {Map<string, Actor>} actors */
  constructor(actors) {
    this.#actors = actors;
  }

  /** @param {{id: string, reaction: import("../shared/face.js").Reaction}} frame */
  react({ id, reaction }) {
    if (reaction === "nod" || reaction === "shake") this.#gestures.set(id, reaction);
    else if (reaction !== "look") this.#feelings.set(id, reaction);
  }

  forgetReactions() {
    this.#feelings.clear();
    this.#gestures.clear();
  }

  /**
   * @param {Moment} moment
   * @param {Element} host Where the system voice comes from.
   */
  show({ line, isSounding, thinking, isResting }, host) {
    const speaker = line ? this.#actors.get(line.speaker.id) : undefined;
    const addressee = line?.targets.length === 1 ? this.#actors.get(line.targets[0].id) : undefined;
    // Measured before anything is changed, so that the page is laid out once and not once a face.
    const places = new Map([...this.#actors.values()].map((actor) => [actor, centreOf(actor.node)]));
    const source = speaker ? places.get(speaker) : line?.speaker.kind === "host" ? centreOf(host) : undefined;

    for (const [id, actor] of this.#actors) {
      const isSpeaker = actor === speaker;
      const mood = isResting && !line ? "sleepy" : this.#feelings.get(id);
      actor.setSpotlight(isSpeaker);
      actor.face.setTalking(isSpeaker && isSounding);
      actor.face.setThinking(id === thinking && !(isSpeaker && isSounding));
      actor.face.setEmotion(isSpeaker ? (line?.emotion ?? mood) : mood);
      const [x, y] = direction(places.get(actor), isSpeaker ? addressee && places.get(addressee) : source);
      // A speaker only half turns from the audience.
      actor.face.look(isSpeaker ? x / 2 : x, isSpeaker ? y / 2 : y);
    }
    for (const [id, gesture] of this.#gestures) this.#actors.get(id)?.face.react(gesture);
    this.#gestures.clear();
  }
}

/** @param {Element} node */
export function centreOf(node) {
  const { left, top, width, height } = node.getBoundingClientRect();
  return { x: left + width / 2, y: top + height / 2 };
}

/**
 * @param {{x: number, y: number} | undefined} from
 * @param {{x: number, y: number} | undefined} to
 */
function direction(from, to) {
  if (!from || !to) return [0, 0];
  const distance = Math.hypot(to.x - from.x, to.y - from.y) || 1;
  return [(to.x - from.x) / distance, (to.y - from.y) / distance];
}
