// Asking by voice. The words go into the box, where the visitor reads them before they are sent.

import { ApiError, command, query } from "../shared/api.js";
import { language } from "../shared/language.js";
import { LONGEST_SECONDS, record } from "./recording.js";

/** @typedef {"denied" | "noMicrophone" | "silence" | "busy" | "failed"} Trouble */

/** A little more than the gateway waits for its service. */
const TIMEOUT_MS = 65_000;
/** @type {Record<string, Trouble>} By the name of a browser's error. */
const TROUBLES = {
  NotAllowedError: "denied",
  "not-allowed": "denied",
  NotFoundError: "noMicrophone",
  NotReadableError: "noMicrophone",
  "audio-capture": "noMicrophone",
  "no-speech": "silence",
  EncodingError: "silence",
};

const Recognition = Reflect.get(window, "SpeechRecognition") ?? Reflect.get(window, "webkitSpeechRecognition");

export class Dictation {
  /** @type {"gateway" | "browser" | "needsHttps" | null} */
  way = null;
  /** @type {"idle" | "starting" | "listening" | "writing" | "written"} */
  phase = "idle";
  /** @type {Trouble | null} */
  trouble = null;
  #pass;
  #onWords;
  #onChange;
  #stop = () => {};
  #isClosed = false;

  /**
   * @param {string} pass
   * @param {{onWords: (words: string) => void, onChange: () => void}} listeners
   */
  constructor(pass, { onWords, onChange }) {
    this.#pass = pass;
    this.#onWords = onWords;
    this.#onChange = onChange;
  }

  /** With no answer it stays as it was, and the feed tells of the outage. */
  async lookUp() {
    const hearing = await query(this.#pass, { query: "hearing" }).catch(() => null);
    if (!hearing) return;
    const way = hearing.transcribes ? "gateway" : Recognition ? "browser" : null;
    this.way = isSecureContext ? way : way && hearing.secureSite && "needsHttps";
    this.#onChange();
  }

  /** The first press starts, and the second ends. */
  async press() {
    if (this.phase === "listening") return this.#stop();
    if (this.phase === "starting" || this.phase === "writing") return;
    this.#enter("starting");
    try {
      const words = (await (this.way === "gateway" ? this.#byGateway() : this.#byBrowser())).trim();
      if (words) this.#onWords(words);
      this.#enter(words ? "written" : "idle", words ? null : "silence");
    } catch (error) {
      const isBusy = error instanceof ApiError && error.code === "rateLimited";
      this.#enter("idle", isBusy ? "busy" : (TROUBLES[/** @type {Error} */ (error).name] ?? "failed"));
    }
  }

  /** For when the box has changed, or has been sent. */
  settle() {
    if (this.phase === "written") this.phase = "idle";
    this.trouble = null;
  }

  /** What has been recorded goes nowhere. */
  close() {
    this.#isClosed = true;
    this.#stop();
  }

  async #byGateway() {
    const { stop, wav } = await record();
    this.#listenUntil(stop);
    const timer = setTimeout(stop, LONGEST_SECONDS * 1000);
    const recorded = await wav.finally(() => clearTimeout(timer));
    if (this.#isClosed) return "";
    this.#enter("writing");
    return (await command(this.#pass, { command: "transcribe", wav: recorded }, { timeoutMs: TIMEOUT_MS })).text;
  }

  /** @returns {Promise<string>} */
  #byBrowser() {
    const recognition = Object.assign(new Recognition(), { lang: language() === "ja" ? "ja-JP" : "en-US" });
    return new Promise((resolve, reject) => {
      recognition.onresult = (/** @type {any} */ { results }) => resolve(results[0][0].transcript);
      recognition.onerror = (/** @type {any} */ { error }) => reject(new DOMException("", error));
      recognition.onend = () => resolve("");
      recognition.start();
      this.#listenUntil(() => recognition.stop());
    });
  }

  /** @param {() => void} stop */
  #listenUntil(stop) {
    this.#stop = stop;
    this.#enter("listening");
    // The visitor has left while the browser was asking for the microphone.
    if (this.#isClosed) stop();
  }

  /**
   * @param {Dictation["phase"]} phase
   * @param {Trouble | null} [trouble]
   */
  #enter(phase, trouble = null) {
    Object.assign(this, { phase, trouble });
    this.#onChange();
  }
}
