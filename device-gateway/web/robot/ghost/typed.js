// A ghost whose words its owner types. It keeps a line until the gateway has released it.

import { LONGEST_LINE } from "../frames.js";
import { load, save } from "../saved.js";

/** @import { Device, Place, Turn } from "../device.js" */
/** @import { Draft, Emotion } from "../frames.js" */

/** Passing just before the deadline keeps the host from counting the robot as broken. */
const PASS_EARLY_MS = 600;
/** These say nothing against the line, so it waits for the next turn. */
const BAD_TIMING = [
  ...["personSpoke", "newerDecision", "timeout", "disconnected", "restarted", "expired"],
  ...["notYourTurn", "notJoined"],
];

export class TypedGhost {
  /** What is in the box. */
  text = load("typed")?.text ?? "";
  /** The line that goes out with the next turn, or has gone out and is not yet released. */
  waiting = load("typed")?.waiting ?? null;
  /** @type {Emotion} */
  emotion = "neutral";
  isHandUp = this.waiting !== null;
  /** Its owner let a turn run out, so it passes by itself and the others need not wait each time round. */
  isDozing = false;
  /** @type {string | null} Why the last line was not said. */
  setback = null;
  /** @type {{turn: Turn, endsAt: number, lengthMs: number} | null} The turn that its owner may use. */
  offer = null;
  /** @type {Device | null} */
  #device = null;
  /** @type {Place | null} Where the host has seen its hand. A reconnection makes a new place. */
  #handSeenAt = null;
  #lapse = 0;
  #onChange;

  /** @param {() => void} onChange Must lead to `follow`. */
  constructor(onChange) {
    this.#onChange = onChange;
  }

  /** Whether the waiting line is with the gateway, and so cannot be taken back. */
  get isSent() {
    return Boolean(this.#device?.draft);
  }

  /** @param {string} text */
  type(text) {
    this.text = text;
    this.isDozing = false;
    this.#changed();
  }

  /** @param {Emotion} emotion */
  feel(emotion) {
    this.emotion = emotion;
    this.#changed();
  }

  send() {
    if (!this.text.trim() || this.waiting !== null) return;
    // A line that came back may have joined another in the box.
    if ([...this.text.trim()].length > LONGEST_LINE) {
      this.setback = "eventTooLarge";
      return this.#changed();
    }
    this.waiting = this.text.trim();
    this.text = "";
    this.raiseHand();
  }

  takeBack() {
    if (this.isSent) return;
    this.#returnToBox();
    this.#changed();
  }

  raiseHand() {
    this.isHandUp = true;
    this.isDozing = false;
    this.setback = null;
    this.#changed();
  }

  pass() {
    this.#device?.pass();
    this.#changed();
  }

  /** Keeps an unsaid line for the next visit, where it must not go out unasked. */
  leave() {
    this.#returnToBox();
    this.#save();
  }

  /** @param {Device | null} device */
  follow(device) {
    this.#device = device;
    if (device?.turn && !device.draft) this.#take(device, device.turn);
    if (this.offer && this.offer.turn !== device?.turn) this.#withdrawOffer();
    if (!this.isHandUp) this.#handSeenAt = null;
    else if (device?.place && device.place !== this.#handSeenAt && !device.draft) {
      this.#handSeenAt = device.place;
      device.raiseHand();
    }
  }

  /**
   * @param {Draft} _draft
   * @param {string | null} refusal
   */
  settle(_draft, refusal) {
    this.setback = refusal;
    this.isHandUp = refusal !== null && BAD_TIMING.includes(refusal);
    if (refusal === null) this.waiting = null;
    else if (!this.isHandUp) this.#returnToBox();
    this.#save();
  }

  /**
   * @param {Device} device
   * @param {Turn} turn
   */
  #take(device, turn) {
    const isAskedFor = this.isHandUp || turn.decision.reasonCode === "manualOverride";
    this.isHandUp = false;
    if (this.waiting !== null) return device.answer({ content: this.waiting, emotion: this.emotion });
    if (document.hidden) return device.pass();
    if (this.offer?.turn === turn) return;
    if (this.isDozing && !isAskedFor) return device.pass();

    this.#withdrawOffer();
    const endsAt = turn.deadline - PASS_EARLY_MS;
    const textAtFirst = this.text;
    this.offer = { turn, endsAt, lengthMs: endsAt - performance.now() };
    this.#lapse = setTimeout(() => {
      this.isDozing = this.text === textAtFirst;
      this.pass();
    }, this.offer.lengthMs);
  }

  #withdrawOffer() {
    clearTimeout(this.#lapse);
    this.offer = null;
  }

  #returnToBox() {
    this.text = [this.waiting, this.text].filter(Boolean).join(" ");
    this.waiting = null;
    this.isHandUp = false;
  }

  #save() {
    save("typed", { text: this.text, waiting: this.waiting });
  }

  #changed() {
    this.#save();
    this.#onChange();
  }
}
