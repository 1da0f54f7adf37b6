// A visitor's last question and its answer. The gateway's record has the last word, and this is the phone's copy.

import { command, query } from "../shared/api.js";
import { randomHex } from "../shared/random.js";
import { visitorKey } from "./identity.js";
import { load, save } from "./saved.js";

/** @import { ApiError } from "../shared/api.js" */
/** @import { Caption } from "./captions.js" */

/**
 * @typedef {object} Kept
 * @property {{id: string, text: string} | null} doubtful It was sent, and no word has come of whether it arrived.
 * @property {{id: string, eventId: string, text: string} | null} question
 * @property {Caption | null} answer
 * @property {boolean} isGivenUp No answer has come, and none will.
 */

/** @type {Kept} */
const NOTHING = { doubtful: null, question: null, answer: null, isGivenUp: false };

export class Exchange {
  #kept = load("exchange") ?? NOTHING;
  #pass;
  #listener;

  /**
   * @param {string} pass
   * @param {{onAsked: (text: string) => void, onChange: () => void}} listener
   */
  constructor(pass, listener) {
    this.#pass = pass;
    this.#listener = listener;
  }

  /** @returns {Readonly<Kept>} */
  get now() {
    return this.#kept;
  }

  /**
   * Throws if it is refused, or if no word comes. The same text is then asked only once, however often it is sent.
   * @param {string} text
   * @param {string | undefined} to
   */
  async ask(text, to) {
    const { doubtful } = this.#kept;
    const id = doubtful?.text === text ? doubtful.id : randomHex(8);
    this.#keep({ doubtful: { id, text } });
    try {
      const { eventId } = await command(this.#pass, { command: "askAs", key: visitorKey(), id, text, to });
      this.#confirm(id, eventId, text);
    } catch (error) {
      if (this.#kept.question?.id === id) return;
      const mayHaveArrived = doubtful?.id === id || /** @type {ApiError} */ (error).code === "unreachable";
      if (!mayHaveArrived) this.#keep({ doubtful: null });
      throw error;
    }
  }

  /**
   * An answer that is said while it is written is on the feed before it is in the record.
   * @param {Caption[]} captions
   */
  findAnswerIn(captions) {
    const { question, answer } = this.#kept;
    if (!question) return;
    const found = captions.find(({ answers, isNotice }) => !isNotice && answers?.includes(question.eventId));
    const hasGrown = found && answer?.key === found.key && found.text.length > (answer?.text.length ?? 0);
    if (found && (!answer || hasGrown)) this.#keep({ answer: { ...found }, isGivenUp: false });
  }

  /** Does nothing while the gateway is out of reach, or shuts visitors out. */
  async lookUp() {
    const { doubtful } = this.#kept;
    const arrived = doubtful && (await this.#find(doubtful.id))?.question;
    if (arrived && this.#kept.doubtful === doubtful) this.#confirm(doubtful.id, arrived.eventId, doubtful.text);

    const { question } = this.#kept;
    const found = question && (await this.#find(question.id));
    if (!found || this.#kept.question !== question) return;
    if (!found.question) this.#keep({ question: null, answer: null, isGivenUp: false });
    else this.#keep({ answer: found.answer ?? this.#kept.answer, isGivenUp: found.state === "unanswered" });
  }

  /** @param {string} id */
  #find(id) {
    return query(this.#pass, { query: "answer", key: visitorKey(), id }).catch(() => null);
  }

  /**
   * @param {string} id
   * @param {string} eventId
   * @param {string} text
   */
  #confirm(id, eventId, text) {
    if (this.#kept.question?.id === id) return;
    this.#keep({ ...NOTHING, question: { id, eventId, text } });
    this.#listener.onAsked(text);
  }

  /** @param {Partial<Kept>} changes */
  #keep(changes) {
    this.#kept = { ...this.#kept, ...changes };
    save("exchange", this.#kept);
    this.#listener.onChange();
  }
}
