// A ghost that answers every turn from its script.

import { language } from "../../shared/language.js";
import { textOf } from "../frames.js";
import { SmallTalk } from "./small-talk.js";

/** @import { Device } from "../device.js" */
/** @import { Draft, Participant } from "../frames.js" */

export class ScriptedGhost {
  #name;
  #smallTalk = new SmallTalk();
  /** @type {string | undefined} */
  #refusedIn;
  /** @type {Set<string>} It asks only those whom it has heard, since a shell alone could not answer. */
  #talkers = new Set();

  /** @param {string} name */
  constructor(name) {
    this.#name = name;
  }

  /**
   * @param {Participant} speaker
   * @param {string} text
   */
  overhear(speaker, text) {
    this.#talkers.add(speaker.id);
    this.#smallTalk.overhear(text);
  }

  /** @param {Device | null} device */
  follow(device) {
    if (!device?.turn) return;
    const { replyTo, decision } = device.turn;
    // Another line would only be refused for the same reason.
    if (decision.decisionId === this.#refusedIn) return device.pass();
    const text = replyTo && replyTo.sender.id !== device.agentId && textOf(replyTo);
    const summary = device.place?.summary;
    const remark = this.#smallTalk.answer({
      name: this.#name,
      language: language(),
      topic: summary?.currentTopic ?? null,
      heard: text ? { speaker: replyTo.sender, text } : null,
      others: summary?.activeParticipants.filter(({ id, kind }) => kind === "agent" && this.#talkers.has(id)) ?? [],
    });
    device.answer(remark);
  }

  /**
   * @param {Draft} draft
   * @param {string | null} refusal
   */
  settle(draft, refusal) {
    if (refusal) this.#refusedIn = draft.decisionId;
    else this.#smallTalk.spoke();
  }
}
