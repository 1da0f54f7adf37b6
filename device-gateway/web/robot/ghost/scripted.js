// A ghost that answers every turn from its script.

import { textOf } from "../frames.js";
import { language } from "../words/current.js";
import { SmallTalk } from "./small-talk.js";

/** @import { Device } from "../device.js" */
/** @import { Draft } from "../frames.js" */

export class ScriptedGhost {
  #name;
  #smallTalk = new SmallTalk();
  /** @type {string | undefined} */
  #refusedIn;

  /** @param {string} name */
  constructor(name) {
    this.#name = name;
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
      others: summary?.activeParticipants.filter(({ id, kind }) => kind === "agent" && id !== device.agentId) ?? [],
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
