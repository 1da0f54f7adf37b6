// A ghost whose words its owner types. It keeps a line until the gateway has released it.

import { isTooLong } from "../frames.js";
import { load, save } from "../saved.js";

/** @import { Device, Place, Turn } from "../device.js" */
/** @import { Draft, Emotion } from "../frames.js" */

/** Passing just before the deadline keeps the host from counting the robot as broken. */
const PASS_EARLY_MS = 600;
/** A turn that is taken back before it is offered lowers the hand, and the phone is not told. */
const RAISE_AGAIN_MS = 3000;
/** These say nothing against the line, so it waits for the next turn. */
const BAD_TIMING = [
  ...["personSpoke", "newerDecision", "timeout", "disconnected", "restarted", "expired"],
  ...["notYourTurn", "notJoined"],
];
/** These last as long as the device's hindrance does. */
const STANDING = ["stopped", "muted", "notGranted", "ended", "conversationEnded"];

export class TypedGhost {
  /** What is in the box. */
  text = load("typed")?.text ?? "";
  /** The line that goes out with the next turn, or has gone out and is not yet released. */
  waiting = load("typed")?.waiting ?? null;
  /** @type {Emotion} */
  emotion = "neutral";
  /** @type {string | null} Why the last line was not said. */
  setback = null;
  /** @type {{turn: Turn, endsAt: number, lengthMs: number} | null} A turn that the operator has given it unasked. */
  offer = null;
  /** @type {Device | null} */
  #device = null;
  /** @type {Place | null} Where the host has seen its hand. A reconnection makes a new place. */
  #handSeenAt = null;
  #wasHindered = false;
  #handTimer = 0;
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

  /** Why no turn can come now. */
  get hindrance() {
    return this.#device ? this.#device.hindrance : "stopped";
  }

  get canSend() {
    return this.waiting === null && this.text.trim() !== "" && !isTooLong(this.text);
  }

  /** @param {string} text */
  type(text) {
    this.text = text;
    if (this.waiting === null) this.setback = null;
    this.#changed();
  }

  /** @param {Emotion} emotion */
  feel(emotion) {
    this.emotion = emotion;
    this.#changed();
  }

  /** Raises its hand for what is in the box. */
  send() {
    if (!this.canSend) return;
    this.waiting = this.text.trim();
    this.text = "";
    this.setback = null;
    this.#changed();
  }

  takeBack() {
    if (this.isSent) return;
    this.#returnToBox();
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
    if (this.#wasHindered && !this.hindrance && STANDING.includes(this.setback ?? "")) this.setback = null;
    this.#wasHindered = this.hindrance !== null;
    if (device?.turn && !device.draft) this.#take(device, device.turn);
    if (this.offer && this.offer.turn !== device?.turn) this.#withdrawOffer();
    if (!device || this.waiting === null || device.draft || this.hindrance) this.#lowerHand();
    else if (device.place !== this.#handSeenAt) this.#raiseHand(device);
  }

  /**
   * @param {Draft} _draft
   * @param {string | null} refusal
   */
  settle(_draft, refusal) {
    this.setback = refusal;
    if (refusal === null) this.waiting = null;
    else if (!BAD_TIMING.includes(refusal)) this.#returnToBox();
    this.#save();
  }

  /** @param {Device} device */
  #raiseHand(device) {
    this.#lowerHand();
    this.#handSeenAt = device.place;
    this.#handTimer = setInterval(() => device.raiseHand(), RAISE_AGAIN_MS);
    device.raiseHand();
  }

  #lowerHand() {
    clearInterval(this.#handTimer);
    this.#handSeenAt = null;
  }

  /**
   * A host at another venue gives it turns as to any robot.
   * @param {Device} device
   * @param {Turn} turn
   */
  #take(device, turn) {
    const { reasonCode, answers = [] } = turn.decision;
    const isNamed = reasonCode === "manualOverride";
    // A line that was typed ahead is no answer to somebody's question.
    if (!isNamed && answers.length > 0) return device.pass();
    if (this.waiting !== null) return device.answer({ content: this.waiting, emotion: this.emotion });
    if (!isNamed || document.hidden) return device.pass();
    if (this.offer?.turn === turn) return;

    this.#withdrawOffer();
    const endsAt = turn.deadline - PASS_EARLY_MS;
    this.offer = { turn, endsAt, lengthMs: endsAt - performance.now() };
    this.#lapse = setTimeout(() => this.pass(), this.offer.lengthMs);
  }

  #withdrawOffer() {
    clearTimeout(this.#lapse);
    this.offer = null;
  }

  #returnToBox() {
    this.text = [this.waiting, this.text].filter(Boolean).join(" ");
    this.waiting = null;
  }

  #save() {
    save("typed", { text: this.text, waiting: this.waiting });
  }

  #changed() {
    this.#save();
    this.#onChange();
  }
}
