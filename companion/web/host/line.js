// The socket to one robot, which is dialled again whenever it is lost.

/** @import { Contact, Parting } from "./types.js" */

const FIRST_RETRY_MS = 500;
const LAST_RETRY_MS = 10_000;
const HELLO_MS = 10_000;

let linksMade = 0;

export class Line {
  /** @type {"dialling" | "unreachable" | "connected" | "blocked" | Parting} */
  state = "dialling";
  /** The core's number for the socket. */
  link = 0;
  #tell;
  /** @type {WebSocket | null} */
  #socket = null;
  #retryMs = FIRST_RETRY_MS;
  #retryTimer = 0;
  #answerTimer = 0;

  /**
   * @param {Contact} contact
   * @param {(happening: object) => void} tell
   */
  constructor(contact, tell) {
    this.contact = contact;
    this.#tell = tell;
  }

  dial() {
    this.hangUp();
    if (this.state !== "unreachable") this.state = "dialling";
    const link = (this.link = ++linksMade);
    try {
      this.#socket = new WebSocket(this.contact.url);
    } catch {
      // A page that came by https may not open ws://.
      this.state = "blocked";
      return;
    }
    this.#socket.onopen = () => this.#tell({ opened: { link, code: this.contact.code || null } });
    this.#socket.onmessage = ({ data }) => {
      if (this.state === "connected") this.#expectWithin(null);
      this.#tell({ received: { link, text: typeof data === "string" ? data : "" } });
    };
    this.#socket.onclose = () => this.#lose();
    this.#expectWithin(HELLO_MS);
  }

  noteGreeted() {
    this.state = "connected";
    this.#retryMs = FIRST_RETRY_MS;
    this.#expectWithin(null);
  }

  /**
   * @param {string} text
   * @param {number | null} answerWithin
   */
  send(text, answerWithin) {
    if (this.#socket?.readyState === WebSocket.OPEN) this.#socket.send(text);
    if (answerWithin && !this.#answerTimer) this.#expectWithin(answerWithin);
  }

  /** It does not wait for `close`, which takes minutes to come on a dead link. */
  hangUp() {
    clearTimeout(this.#retryTimer);
    this.#expectWithin(null);
    if (!this.#socket) return;
    this.#socket.onopen = this.#socket.onmessage = this.#socket.onclose = null;
    this.#socket.close();
    this.#socket = null;
  }

  #lose() {
    this.hangUp();
    this.state = "unreachable";
    this.#retryTimer = setTimeout(() => this.dial(), this.#retryMs);
    this.#retryMs = Math.min(2 * this.#retryMs, LAST_RETRY_MS);
    this.#tell({ closed: { link: this.link } });
  }

  /** @param {number | null} ms */
  #expectWithin(ms) {
    clearTimeout(this.#answerTimer);
    this.#answerTimer = ms === null ? 0 : setTimeout(() => this.#lose(), ms);
  }
}
