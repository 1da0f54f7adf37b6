// A WebSocket of JSON frames that stays connected. The stage's feed and the device protocol both answer `ping`.

import { language } from "./language.js";

/** @import { ChannelSocket } from "./channel-socket.js" */

const FIRST_RETRY_MS = 1000;
const LAST_RETRY_MS = 10_000;
const BEAT_MS = 1000;
// Silence is counted in beats too, and not by the clock alone, since a hidden tab's timers may run only once a minute.
const SILENT_BEATS = 3;
const CONNECTING_MS = 10_000;
const DEAD_MS = 30_000;

/**
 * @typedef {object} SocketListener
 * @property {() => void} onOpen Each time that it connects: the moment to say hello.
 * @property {(frame: any) => void} onFrame
 * @property {() => void} onDown A connection was lost or could not be made. Another try follows, unless it is stopped.
 * @property {(isStalled: boolean) => void} onStall Nothing has come for a few seconds, or something has again. The
 *   connection is kept meanwhile, so that a short hitch loses nothing.
 */

export class SteadySocket {
  #url;
  #listener;
  #Socket;
  /** @type {WebSocket | ChannelSocket | null} */
  #socket = null;
  #retryMs = FIRST_RETRY_MS;
  #retryTimer = 0;
  #pingTimer = 0;
  #silentBeats = 0;
  #heardAt = 0;
  #isStalled = false;
  #life = new AbortController();

  /**
   * @param {string} path Relative to the page, with no query.
   * @param {SocketListener} listener
   * @param {typeof WebSocket | typeof ChannelSocket} Socket
   */
  constructor(path, listener, Socket = WebSocket) {
    this.#Socket = Socket;
    this.#url = new URL(path, location.href).href.replace(/^http/, "ws");
    this.#listener = listener;
    // A phone that wakes, or finds its network again, should not sit out the back-off.
    const hurry = () => this.hurry();
    addEventListener("online", hurry, { signal: this.#life.signal });
    document.addEventListener("visibilitychange", hurry, { signal: this.#life.signal });
    this.#connect();
  }

  /**
   * Nothing is queued, since what to send again after a break is the protocol's business.
   * @param {object} frame
   * @returns {boolean} Whether the socket was open.
   */
  send(frame) {
    if (this.#socket?.readyState !== WebSocket.OPEN) return false;
    this.#socket.send(JSON.stringify(frame));
    return true;
  }

  /** Connects now, if it is waiting to. */
  hurry() {
    if (!this.#socket && !document.hidden && !this.#life.signal.aborted) this.#connect();
  }

  /** Closes for good. What has been sent still goes out, and the listener hears no more. */
  stop() {
    this.#life.abort();
    this.#release();
  }

  #connect() {
    this.#release();
    // A page cannot set a socket's headers.
    const socket = (this.#socket = new this.#Socket(`${this.#url}?lang=${language()}`));
    socket.onopen = () => this.#listener.onOpen();
    socket.onmessage = (/** @type {{data: unknown}} */ { data }) => this.#receive(data);
    socket.onclose = () => this.#retry();
    this.#silentBeats = 0;
    this.#heardAt = performance.now();
    this.#isStalled = false;
    this.#pingTimer = setInterval(() => this.#beat(), BEAT_MS);
  }

  /** @param {unknown} data */
  #receive(data) {
    this.#silentBeats = 0;
    this.#heardAt = performance.now();
    this.#setStalled(false);
    const frame = parse(data);
    if (typeof frame?.type !== "string") return;
    // A gateway that only ever refuses is not a reason to come back sooner.
    if (frame.type !== "error") this.#retryMs = FIRST_RETRY_MS;
    if (frame.type !== "pong") this.#listener.onFrame(frame);
  }

  #beat() {
    this.#silentBeats += 1;
    const isOpen = this.#socket?.readyState === WebSocket.OPEN;
    if (this.#silentBeats > SILENT_BEATS) {
      if (performance.now() - this.#heardAt >= (isOpen ? DEAD_MS : CONNECTING_MS)) return this.#retry();
      this.#setStalled(true);
    }
    if (this.#silentBeats === 1) this.send({ type: "ping" });
  }

  /** @param {boolean} isStalled */
  #setStalled(isStalled) {
    if (isStalled === this.#isStalled) return;
    this.#isStalled = isStalled;
    this.#listener.onStall(isStalled);
  }

  #retry() {
    this.#release();
    // The jitter keeps a booth's phones from all coming back at once.
    this.#retryTimer = setTimeout(() => this.#connect(), this.#retryMs * (0.5 + Math.random() / 2));
    this.#retryMs = Math.min(this.#retryMs * 2, LAST_RETRY_MS);
    this.#listener.onDown();
  }

  // Does not wait for `close`, which takes minutes to come on a dead link.
  #release() {
    clearTimeout(this.#retryTimer);
    clearInterval(this.#pingTimer);
    if (!this.#socket) return;
    this.#socket.onopen = this.#socket.onmessage = this.#socket.onclose = null;
    this.#socket.close();
    this.#socket = null;
  }
}

/** @param {unknown} data */
function parse(data) {
  try {
    return JSON.parse(String(data));
  } catch {
    return null;
  }
}
