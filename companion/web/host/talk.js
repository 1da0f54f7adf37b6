// Joins the core to the sockets, the clock and the storage. It decides nothing about the talk.

import { language } from "../../../device-gateway/web/shared/language.js";
import { Ghosts } from "./ghosts.js";
import { Line } from "./line.js";
import { Store, randomMark } from "./store.js";

/** @import { Contact, Outcome, Status } from "./types.js" */

export const MOST_ROBOTS = 8;
const BEAT_MS = 1000;
/** With no beat for this long, the phone has slept, and its sockets may be dead. */
const SLEPT_MS = 5000;

export class Talk {
  store = new Store(language());
  /** @type {Line[]} */
  lines;
  /** @type {Status} */
  status = { phase: "waiting", topic: null, agents: [] };
  /** @type {"full" | "unstored" | "otherTab" | "fault" | null} Why it hosts no more. */
  stoppedBy = null;
  onChange = () => {};
  #core;
  #ghosts = new Ghosts();
  #wakeTimer = 0;
  #lastBeat = Date.now();

  /** @param {import("./core.js").Core} core */
  constructor(core) {
    this.#core = core;
    this.lines = this.store.contacts.map((contact) => this.#lineTo(contact));
    addEventListener("storage", () => this.store.isOfAnotherTab && this.#stop("otherTab"));
    this.#ghosts.overhear(this.store.records.slice(-200));
    this.#open();
    setInterval(() => this.#noticeSleep(), BEAT_MS);
    addEventListener("online", () => this.#redialLost());
  }

  /**
   * One at an address that is known already is dialled anew, with this code.
   * @param {Contact} contact
   */
  add(contact) {
    const known = this.lines.find((line) => line.contact.url === contact.url);
    const line = known ?? this.#lineTo(contact);
    line.contact.code = contact.code;
    if (!known) this.lines.push(line);
    this.#saveContacts();
    this.redial(line);
  }

  /** @param {Line} line */
  redial(line) {
    const { link } = line;
    if (!this.stoppedBy) line.dial();
    this.#step({ closed: { link } });
  }

  /** @param {Line} line */
  remove(line) {
    const agent = line.contact.robot?.id;
    this.lines = this.lines.filter((other) => other !== line);
    line.hangUp();
    this.#saveContacts();
    const hasATwin = this.lines.some(({ contact }) => contact.robot?.id === agent);
    if (agent && !hasATwin) this.#step({ dismissed: { agent } });
    this.#step({ closed: { link: line.link } });
    this.onChange();
  }

  /**
   * Returns why it was not done, if it was not.
   * @param {{action: string} & Record<string, unknown>} control
   */
  steer(control) {
    return this.#step({ steered: { control, language: language() } })?.refusal ?? null;
  }

  beginAnew() {
    if (this.store.isOfAnotherTab) return this.#stop("otherTab");
    this.store.erase();
    this.store = new Store(language());
    this.#ghosts = new Ghosts();
    this.stoppedBy = null;
    this.#open();
  }

  /** As after a restart of a gateway: the open turn is given anew, and counts against nobody. */
  #open() {
    const { head, records } = this.store;
    for (const line of this.lines) line.hangUp();
    this.#call({ open: { time: time(), ...head, bootMark: randomMark(), records } });
    if (this.stoppedBy) return;
    // Dialling a robot that has been taken over would start a fight.
    for (const line of this.lines) if (line.state !== "takenOver") line.dial();
    this.onChange();
  }

  /** @param {object | string} happening */
  #step(happening) {
    if (this.stoppedBy) return null;
    // What has waited through a sleep comes before the next beat.
    const hasSlept = this.#noticeSleep();
    const isStale = hasSlept && !(typeof happening === "object" && "steered" in happening);
    return isStale ? null : this.#call({ step: { time: time(), happening } });
  }

  /** @param {object} call */
  #call(call) {
    // A tab that was frozen has not been told.
    if (this.store.isOfAnotherTab) {
      this.#stop("otherTab");
      return null;
    }
    /** @type {Outcome} */
    let outcome;
    try {
      outcome = this.#core(call);
    } catch (error) {
      this.#stop("fault");
      throw error;
    }
    this.store.add(outcome.records, outcome.kept);
    this.status = outcome.status;
    if (this.store.hasFailed) this.#stop("unstored");
    else this.#carryOut(outcome);
    if (this.store.isFull) this.#stop("full");
    this.onChange();
    return outcome;
  }

  /** @param {Outcome} outcome */
  #carryOut({ records, frames, greeted, hangUps, turns, status, wakeAt }) {
    const lineOf = (/** @type {number} */ link) => this.lines.find((line) => line.link === link);
    for (const { link, robot, hasOwnGhost } of greeted) {
      lineOf(link)?.noteGreeted();
      Object.assign(lineOf(link)?.contact ?? {}, { robot, hasOwnGhost });
      this.#saveContacts();
    }
    for (const { link, text, answerWithin } of frames) lineOf(link)?.send(text, answerWithin);
    for (const { link, why } of hangUps) {
      lineOf(link)?.hangUp();
      Object.assign(lineOf(link) ?? {}, { state: why });
    }
    clearTimeout(this.#wakeTimer);
    if (wakeAt !== null) this.#wakeTimer = setTimeout(() => this.#step("tick"), Math.ceil(wakeAt - performance.now()));
    this.#ghosts.overhear(records);
    for (const lent of turns) {
      const thought = { agent: lent.agent, draft: this.#ghosts.answer(lent, status) };
      setTimeout(() => this.#step({ thought }));
    }
  }

  #noticeSleep() {
    const hasSlept = Date.now() - this.#lastBeat > SLEPT_MS;
    this.#lastBeat = Date.now();
    if (hasSlept && !this.stoppedBy) this.#open();
    return hasSlept;
  }

  #redialLost() {
    for (const line of this.lines) if (line.state === "unreachable") this.redial(line);
  }

  /** @param {NonNullable<Talk["stoppedBy"]>} why */
  #stop(why) {
    this.stoppedBy = why;
    clearTimeout(this.#wakeTimer);
    for (const line of this.lines) line.hangUp();
    this.onChange();
  }

  /** @param {Contact} contact */
  #lineTo(contact) {
    return new Line(contact, (happening) => this.#step(happening));
  }

  #saveContacts() {
    this.store.contacts = this.lines.map((line) => line.contact);
  }
}

function time() {
  return { now: Math.floor(performance.now()), unixMs: Date.now() };
}
