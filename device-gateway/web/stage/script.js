// Which lines are on screen: one in the bubble, and one under it. Times are by `performance.now`.

import { textSoFar } from "../shared/feed.js";
import { estimateMs } from "../shared/voice.js";

/** @typedef {import("../shared/feed.js").Line} Line */
/**
 * @typedef {object} Entry
 * @property {Line} line With all of its text so far.
 * @property {boolean} isNotice
 * @property {{from: number, since: number, restMs: number}} pace From this part of the text on, the rest takes so long.
 * @property {number} goneAt
 * @property {boolean} [isCut]
 */

/** Enough for a question to stay until its answer, behind those of a crowd. */
const KEPT_LINES = 20;
const LINGER_MS = 10_000;
const REMEMBERED_TEMPOS = 100;

export class Script {
  /** @type {Entry[]} Oldest first. */
  #entries = [];
  /** @type {{playId: string, entry: Entry, from: number, since: number, expectedMs: number} | null} */
  #sounding = null;
  /** @type {Map<string, number>} How long each speaker's last line took, beside its estimate. */
  #tempos = new Map();
  #timer = 0;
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

  /** The question that is being answered, or else a person's latest line, or else the latest of the rest. */
  get aside() {
    const others = this.#entries.filter((entry) => entry !== this.main);
    const ofPeople = others.filter(({ line }) => line.speaker.kind === "person");
    const answered = ofPeople.filter(({ line }) => this.main?.line.answers?.includes(line.eventId));
    const notices = others.filter(({ isNotice }) => isNotice);
    return [answered, notices, ofPeople, others].find((some) => some.length > 0)?.at(-1) ?? null;
  }

  /**
   * @param {Line} line
   * @param {boolean} isNotice
   * @param {number} at
   */
  caption(line, isNotice, at) {
    if (this.#entries.some((entry) => entry.line.key === line.key)) return;
    const restMs = estimateMs(line.text);
    this.#add({ line, isNotice, pace: { from: 0, since: at, restMs }, goneAt: at + restMs + LINGER_MS });
  }

  /**
   * @param {import("../shared/feed.js").LineFrame} frame
   * @param {number} at
   */
  begin({ line, playId, expectedMs }, at) {
    if (this.#sounding) this.end({ playId: this.#sounding.playId, isCut: false }, at);
    const text = textSoFar(line);
    const from = 1 - line.text.length / text.length;
    const restMs = expectedMs * (this.#tempos.get(line.speaker.id) ?? 1);
    const entry = { line: { ...line, text }, isNotice: false, pace: { from, since: at, restMs }, goneAt: Infinity };
    // The host's word that a question has had no answer goes when it has one.
    const isOutdated = (/** @type {Entry} */ other) =>
      other.line.key === line.key || (other.isNotice && other.line.answers?.some((id) => line.answers?.includes(id)));
    this.#entries = this.#entries.filter((other) => !isOutdated(other));
    this.#sounding = { playId, entry, from, since: at, expectedMs };
    this.#add(entry);
  }

  /** @type {import("../shared/voice.js").OnPace} This tab's own voice knows better than an estimate. */
  keepPace = (said, restMs) => {
    if (!this.#sounding) return;
    const { entry, from } = this.#sounding;
    entry.pace = { from: from + said * (1 - from), since: performance.now(), restMs };
  };

  /**
   * @param {{playId: string, isCut: boolean}} frame
   * @param {number} at
   */
  end({ playId, isCut }, at) {
    if (this.#sounding?.playId !== playId) return;
    const { entry, since, expectedMs } = this.#sounding;
    this.#sounding = null;
    Object.assign(entry, { isCut, goneAt: at + LINGER_MS });
    entry.pace = { from: isCut ? progressOf(entry, at) : 1, since: at, restMs: Infinity };
    if (this.#tempos.size >= REMEMBERED_TEMPOS) this.#tempos.clear();
    if (!isCut) this.#tempos.set(entry.line.speaker.id, Math.min(Math.max((at - since) / expectedMs, 0.3), 1.5));
  }

  /** @param {string} key */
  retract(key) {
    this.#entries = this.#entries.filter(({ line }) => line.key !== key);
    if (this.#sounding?.entry.line.key === key) this.#sounding = null;
  }

  clear() {
    this.#entries = [];
    this.#sounding = null;
  }

  /** Call it before drawing. Older lines go with a newer one, or a long one would come back into the bubble. */
  dropTheOld() {
    const now = performance.now();
    const { main } = this;
    const lastGone = this.#entries.map(({ goneAt, isNotice }) => goneAt <= now && !isNotice).lastIndexOf(true);
    const stays = (/** @type {Entry} */ entry, /** @type {number} */ index) => index > lastGone && entry.goneAt > now;
    const isAnswered = (/** @type {Entry} */ { line }) =>
      main && stays(main, this.#entries.indexOf(main)) && !line.answers && main.line.answers?.includes(line.eventId);
    this.#entries = this.#entries.filter(
      (entry, index) => stays(entry, index) || entry === this.#sounding?.entry || isAnswered(entry),
    );
    clearTimeout(this.#timer);
    const next = Math.min(...this.#entries.map(({ goneAt }) => goneAt).filter((at) => at > now));
    if (next < Infinity) this.#timer = setTimeout(this.#onChange, next - now + 1);
  }

  /** @param {Entry} entry */
  #add(entry) {
    const oldest = this.#entries.find((other) => other !== this.#sounding?.entry);
    if (oldest && this.#entries.length >= KEPT_LINES) this.retract(oldest.line.key);
    this.#entries = [...this.#entries, entry];
  }
}

/**
 * How much of its text has been heard or read, from 0 to 1.
 * @param {Entry} entry
 */
export function progressOf({ pace: { from, since, restMs } }, now = performance.now()) {
  return from + (1 - from) * Math.min(1, (now - since) / Math.max(1, restMs));
}
