// The talk as the browser keeps it. Writing is done when it returns, so nothing is acknowledged that a reload loses.

import { randomHex } from "../../../device-gateway/web/shared/random.js";

/** @import { Contact, Entry } from "./types.js" */
/** @typedef {{id: string, hostMark: number, language: string, kept: object | null}} Head */

const PREFIX = "stackchan.host.";
const TAB = randomHex(8);
/** Browsers allow about 5 MB, and a gateway takes 2 MB at once. */
const MOST_RECORD_BYTES = 1_500_000;

export function randomMark() {
  return parseInt(randomHex(4), 16);
}

export class Store {
  /** @type {Head} */
  head;
  /** @type {Entry[]} */
  records = [];
  /** The browser has refused to store something. What it has not stored is still here, to be exported. */
  hasFailed = false;
  #bytes = 0;

  /** @param {string} language That of a new talk. */
  constructor(language) {
    const fresh = { id: `phone-${randomHex(4)}`, hostMark: randomMark(), language, kept: null };
    this.head = read("head") ?? fresh;
    for (let entry; (entry = read(`record.${this.records.length + 1}`)); ) this.#note(entry);
    this.#write("tab", TAB);
    this.#write("head", this.head);
  }

  get isFull() {
    return this.#bytes >= MOST_RECORD_BYTES;
  }

  /** @returns {Contact[]} */
  get contacts() {
    return read("contacts") ?? [];
  }

  set contacts(contacts) {
    this.#write("contacts", contacts);
  }

  /**
   * @param {Entry[]} records
   * @param {object | null} kept
   */
  add(records, kept) {
    for (const entry of records) {
      this.#note(entry);
      this.#write(`record.${entry.number}`, entry);
    }
    if (kept) this.#write("head", Object.assign(this.head, { kept }));
  }

  /** The text of the file that a gateway imports. */
  export() {
    return JSON.stringify({ stackchanRecord: 1, conversation: this.head.id, records: this.records });
  }

  /** The robots' addresses stay. */
  erase() {
    const isOfTheTalk = (/** @type {string} */ key) => key === `${PREFIX}head` || key.startsWith(`${PREFIX}record.`);
    try {
      for (const key of Object.keys(localStorage).filter(isOfTheTalk)) localStorage.removeItem(key);
    } catch {
      // Where there is no storage, there is nothing in it.
    }
  }

  /** Two tabs would write over each other's record, so the one that was opened last has it. */
  get isOfAnotherTab() {
    return !this.hasFailed && read("tab") !== TAB;
  }

  /** @param {Entry} entry */
  #note(entry) {
    this.records.push(entry);
    this.#bytes += new TextEncoder().encode(JSON.stringify(entry)).length;
  }

  /**
   * @param {string} key
   * @param {unknown} value
   */
  #write(key, value) {
    try {
      localStorage.setItem(PREFIX + key, JSON.stringify(value));
    } catch {
      this.hasFailed = true;
    }
  }
}

/** @param {string} key */
function read(key) {
  try {
    return JSON.parse(localStorage.getItem(PREFIX + key) ?? "null");
  } catch {
    return null;
  }
}
