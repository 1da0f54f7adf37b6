// Which lines are on screen: one in the bubble, and one under it.

import { textSoFar } from "../shared/feed.js";
import { estimateMs } from "../shared/voice.js";

/** @typedef {import("../shared/feed.js").Line} Line */
/** @typedef {{line: Line, isNotice: boolean, readingMs: number, timer: number}} Entry */

const KEPT_LINES = 3;
const LINGER_MS = 10_000;
// As much as a shell would say of it.
const MOST_CHARACTERS = 500;

export class Script {
  /** @type {Entry[]} Oldest first. */
  #entries = [];
  /** @type {{playId: string, entry: Entry} | null} */
  #sounding = null;
  #onChange;

  /** @param {() => void} onChange A line has been on screen long enough, and has gone. */
  constructor(onChange) {
    this.#onChange = onChange;
  }

  get entries() {
    return this.#entries;
  }

  get isSounding() {
    return this.#sounding !== null;
  }

  /** The line that is being heard, or else the latest. */
  get main() {
    return this.#sounding?.entry ?? this.#entries.filter(({ isNotice }) => !isNotice).at(-1) ?? null;
  }

  /** A person's line, so that a question shows at once and stays for its answer; or else the latest of the rest. */
  get aside() {
    const others = this.#entries.filter((entry) => entry !== this.main);
    return others.filter(({ line }) => line.speaker.kind === "person").at(-1) ?? others.at(-1) ?? null;
  }

  /**
   * @param {Line} line
   * @param {boolean} isNotice
   */
  caption(line, isNotice) {
    if (this.#entries.some((entry) => entry.line.key === line.key)) return;
    const entry = this.#add(line, isNotice);
    this.#dropAfter(entry, entry.readingMs + LINGER_MS);
  }

  /** @param {import("../shared/feed.js").LineFrame} frame */
  begin({ line, playId, expectedMs }) {
    if (this.#sounding) this.end(this.#sounding.playId);
    this.retract(line.key);
    const entry = this.#add({ ...line, text: textSoFar(line) }, false);
    entry.readingMs = expectedMs + (line.before ? estimateMs(line.before) : 0);
    this.#sounding = { playId, entry };
  }

  /** @param {string} playId */
  end(playId) {
    if (this.#sounding?.playId !== playId) return;
    this.#dropAfter(this.#sounding.entry, LINGER_MS);
    this.#sounding = null;
  }

  /** @param {string} key */
  retract(key) {
    const entry = this.#entries.find(({ line }) => line.key === key);
    clearTimeout(entry?.timer);
    this.#entries = this.#entries.filter((other) => other !== entry);
    if (this.#sounding?.entry === entry) this.#sounding = null;
  }

  clear() {
    for (const { line } of this.#entries) this.retract(line.key);
  }

  /**
   * @param {Line} line
   * @param {boolean} isNotice
   */
  #add(line, isNotice) {
    const letters = [...line.text.replace(/\s+/g, " ").trim()];
    const text = letters.slice(0, MOST_CHARACTERS).join("") + (letters.length > MOST_CHARACTERS ? "…" : "");
    const entry = { line: { ...line, text }, isNotice, readingMs: estimateMs(text), timer: 0 };
    const oldest = this.#entries.find((other) => other !== this.#sounding?.entry);
    if (oldest && this.#entries.length >= KEPT_LINES) this.retract(oldest.line.key);
    this.#entries = [...this.#entries, entry];
    return entry;
  }

  /**
   * Older lines go with it, or a long one would come back into the bubble.
   * @param {Entry} entry
   * @param {number} ms
   */
  #dropAfter(entry, ms) {
    entry.timer = setTimeout(() => {
      const older = entry.isNotice ? [] : this.#entries.slice(0, this.#entries.indexOf(entry));
      for (const gone of [...older, entry]) if (gone !== this.#sounding?.entry) this.retract(gone.line.key);
      this.#onChange();
    }, ms);
  }
}
