/** The robot has a few hundred KiB in all. */
const HISTORY_EVENTS = 8;

/**
 * @typedef {object} Place What the ghost knows of one conversation.
 * @property {string} briefing
 * @property {Summary} [summary]
 * @property {ConversationEvent[]} history
 * @property {{decisionId: string, prompt: Prompt}} [turn]
 */

/** Answers each `turn` with what the owner's function returns. */
export default class Ghost {
  #nonce;
  #ports;
  #eventCount = 0;
  /** @type {Participant | undefined} */
  #me;
  /** @type {Map<string, Place>} */
  #places = new Map();
  /** @type {Map<string | undefined, Draft>} */
  #unanswered = new Map();

  /**
   * @param {string} nonce Keeps event ids apart from those of other boots.
   * @param {{think: Think, sign?: Sign, send: Send, log: Log}} ports
   */
  constructor(nonce, ports) {
    this.#nonce = nonce;
    this.#ports = ports;
  }

  /** @param {GatewayFrame} frame */
  receive(frame) {
    switch (frame.type) {
      case "welcome":
        this.#me = frame.you;
        for (const event of this.#unanswered.values()) this.#ports.send({ type: "event", event });
        break;
      case "joined":
        Object.assign(this.#place(frame.conversationId), { briefing: frame.briefing, summary: frame.summary });
        break;
      case "summary":
        this.#place(frame.conversationId).summary = frame.summary;
        break;
      case "event":
        this.#remember(frame.event);
        break;
      case "redact": {
        const place = this.#place(frame.conversationId);
        place.history = place.history.filter((event) => event.eventId !== frame.eventId);
        break;
      }
      case "turn":
        this.#take(frame);
        break;
      case "ack": {
        const draft = this.#settle(frame.eventId);
        if (draft?.content && this.#me) this.#remember({ ...draft, sender: this.#me });
        break;
      }
      case "cancel": {
        this.#settle(frame.eventId);
        const { turn } = this.#place(frame.conversationId);
        if (turn && turn.decisionId === frame.decisionId) turn.prompt.cancelled = true;
        break;
      }
      case "error": {
        // The turn is still open, and everyone would wait for its timeout.
        const draft = this.#settle(frame.eventId);
        if (frame.code === "removed" && frame.conversationId) this.#leave(frame.conversationId);
        else if (draft?.act === "inform") this.#submit(draft.conversationId, draft.decisionId, { act: "failure" });
      }
    }
  }

  /** @param {Turn} turn */
  #take({ conversationId, decision: { decisionId }, replyTo, timeoutMs }) {
    const place = this.#place(conversationId);
    // An open turn comes again after a reconnect.
    if (place.turn?.decisionId === decisionId && !place.turn.prompt.cancelled) return;
    if (place.turn) place.turn.prompt.cancelled = true;
    const { briefing, summary, history } = place;
    const prompt = { briefing, summary, history: [...history], replyTo, timeoutMs, cancelled: false };
    place.turn = { decisionId, prompt };
    this.#think(prompt).then((words) => prompt.cancelled || this.#submit(conversationId, decisionId, words));
  }

  /** @typedef {Omit<Draft, "conversationId" | "decisionId" | "eventId">} Reply */

  /**
   * @param {Prompt} prompt
   * @returns {Promise<Reply>}
   */
  async #think(prompt) {
    try {
      const answer = (await this.#ports.think(prompt)) ?? "";
      const { text, emotion, targets } = typeof answer === "string" ? { text: answer } : answer;
      return text.trim() ? { act: "inform", content: text, emotion, targets } : { act: "refuse" };
    } catch (error) {
      this.#ports.log(`the ghost failed: ${error}`);
      return { act: "failure" };
    }
  }

  /**
   * @param {string} conversationId
   * @param {string} decisionId
   * @param {Reply} words
   */
  #submit(conversationId, decisionId, words) {
    /** @type {Draft} */
    const event = { conversationId, decisionId, eventId: `${this.#nonce}-${++this.#eventCount}`, ...words };
    try {
      if (event.content) event.signature = this.#ports.sign?.(event);
    } catch (error) {
      this.#ports.log(`cannot sign: ${error}`);
      this.#submit(conversationId, decisionId, { act: "failure" });
      return;
    }
    this.#unanswered.set(event.eventId, event);
    this.#ports.send({ type: "event", event });
  }

  /**
   * Each meeting is a new conversation, and there is no room to remember them all.
   * @param {string} conversationId
   */
  #leave(conversationId) {
    const { turn } = this.#place(conversationId);
    if (turn) turn.prompt.cancelled = true;
    this.#places.delete(conversationId);
  }

  /** @param {string | undefined} eventId */
  #settle(eventId) {
    const draft = this.#unanswered.get(eventId);
    this.#unanswered.delete(eventId);
    return draft;
  }

  /** @param {ConversationEvent} event */
  #remember({ conversationId, eventId, sender, act, content }) {
    const { history } = this.#place(conversationId);
    history.push({ conversationId, eventId, sender, act, content });
    if (history.length > HISTORY_EVENTS) history.shift();
  }

  /** @param {string} conversationId */
  #place(conversationId) {
    const place = this.#places.get(conversationId) ?? { briefing: "", history: [] };
    this.#places.set(conversationId, place);
    return place;
  }
}
