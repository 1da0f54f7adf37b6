// Small talk for the robots that have no ghost of their own.

import { textOf } from "../../../device-gateway/web/robot/frames.js";
import { SmallTalk } from "../../../device-gateway/web/robot/ghost/small-talk.js";
import { language } from "../../../device-gateway/web/shared/language.js";
import { randomHex } from "../../../device-gateway/web/shared/random.js";

/** @import { Entry, Outcome, Status } from "./types.js" */

export class Ghosts {
  /** @type {Map<string, SmallTalk>} */
  #byAgent = new Map();

  /** @param {Entry[]} records */
  overhear(records) {
    for (const entry of records) {
      const text = entry.kind === "event" && textOf(entry.event);
      if (!text || entry.event.notice) continue;
      if (entry.event.sender.kind === "agent") this.#of(entry.event.sender.id).spoke();
      for (const ghost of this.#byAgent.values()) ghost.overhear(text);
    }
  }

  /**
   * @param {Outcome["turns"][number]} lent
   * @param {Status} status
   */
  answer({ agent, turn: { conversationId, decision, replyTo } }, { agents, topic }) {
    const text = replyTo && replyTo.sender.id !== agent && textOf(replyTo);
    const present = agents.filter(({ state }) => state !== "offline" && state !== "muted").map((it) => it.participant);
    const remark = this.#of(agent).answer({
      name: present.find(({ id }) => id === agent)?.name ?? agent,
      language: language(),
      topic,
      heard: text ? { speaker: replyTo.sender, text } : null,
      others: present.filter(({ id }) => id !== agent),
    });
    return { conversationId, decisionId: decision.decisionId, eventId: randomHex(8), ...remark };
  }

  /** @param {string} agent */
  #of(agent) {
    const ghost = this.#byAgent.get(agent) ?? new SmallTalk();
    this.#byAgent.set(agent, ghost);
    return ghost;
  }
}
