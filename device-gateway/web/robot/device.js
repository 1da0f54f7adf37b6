// One agent's side of the device protocol. It knows nothing of the page, of speech, or of where words come from.

import { ChannelSocket } from "../shared/channel-socket.js";
import { randomHex } from "../shared/random.js";
import { SteadySocket } from "../shared/socket.js";
import { load, save } from "./saved.js";

/** @import * as frames from "./frames.js" */
/** @import { Identity } from "./identity.js" */
/** @import { Profile } from "./saved.js" */

/**
 * @typedef {{conversationId: string, phase: frames.Phase, summary: frames.Summary, canSpeak: boolean, muted?: boolean,
 *   silenced?: boolean}} Place
 */
/** @typedef {frames.TurnFrame & {deadline: number}} Turn `deadline` is by `performance.now`. */

/**
 * @typedef {object} DeviceListener
 * @property {() => void} onWelcome
 * @property {() => void} onChange After every frame, and when the link is lost.
 * @property {(draft: frames.Draft, refusal: string | null) => void} onAnswer
 *   `refusal` is a cancel's reason or an error's code, and `null` for an ack.
 * @property {() => void} onJoined
 * @property {(code: string, cause?: string) => void} onError For one that answers no event.
 * @property {(event: frames.HeardEvent) => void} onEvent
 * @property {(senderId: string, eventId: string) => void} onRedact
 * @property {(frame: frames.ReactFrame) => void} onReact
 * @property {(frame: frames.MeetingFrame) => void} onMeeting
 * @property {(frame: frames.PlayFrame, signal: AbortSignal) => Promise<void>} onPlay Settles when the line is over.
 */

/** After this long out of sight the socket may be dead, which pings would take half a minute to show. */
const SLEEP_MS = 15_000;

const Socket = new URLSearchParams(location.search).get("via") === "webrtc" ? ChannelSocket : WebSocket;

// A reload is this device's reboot.
const sessionNonce = randomHex(8);
let eventsMade = 0;

export class Device {
  /** @type {"connecting" | "pending" | "online" | "reconnecting"} */
  link = "connecting";
  /** What the gateway calls it. */
  name;
  #isStalled = false;
  #hello;
  #listener;
  #socket;
  /** @type {Map<string, Place>} */
  #places = new Map();
  /** @type {Turn | null} */
  #turn = null;
  #unanswered = load("unanswered") ?? [];
  /** @type {{playId: string, cut: AbortController} | null} */
  #playing = null;
  /** @type {string | null} */
  #lastPlayed = null;
  #hiddenAt = Infinity;
  #life = new AbortController();

  /**
   * @param {Identity} identity
   * @param {Profile} profile
   * @param {DeviceListener} listener
   */
  constructor({ agentId, secret, joinCode }, { name, kind }, listener) {
    this.agentId = agentId;
    this.name = name;
    const capabilities = { ghost: true, shell: true, sentences: true, onlyByHand: kind === "phoneCompanion" };
    const card = { agentId, displayName: name, endpointKind: kind, capabilities };
    this.#hello = { type: "hello", protocolVersion: "1.0", sessionNonce, secret, joinCode, card };
    this.#listener = listener;
    this.#socket = this.#dial();
    const { signal } = this.#life;
    document.addEventListener("visibilitychange", () => this.#noticeSleep(), { signal });
    addEventListener("pagehide", () => this.#fallSilent(), { signal });
  }

  /** The conversation that it joined last. */
  get place() {
    return [...this.#places.values()].at(-1) ?? null;
  }

  /** Why it could get no turn now, if it could not. */
  get hindrance() {
    const { place } = this;
    if (this.link !== "online") return this.link;
    if (this.#isStalled) return "reconnecting";
    if (!place) return "outside";
    if (place.phase === "ended") return "ended";
    if (place.muted || !place.canSpeak) return "muted";
    return place.silenced || place.phase === "paused" ? "paused" : null;
  }

  /** The turn that is still to be answered. */
  get turn() {
    const decisionId = this.#turn?.decision.decisionId;
    return this.#unanswered.some((draft) => draft.decisionId === decisionId) ? null : this.#turn;
  }

  /** Its line that the gateway has neither released nor refused. */
  get draft() {
    return this.#unanswered.find(({ content }) => content) ?? null;
  }

  /**
   * Answers the open turn. A line is only a draft: it is spoken if and when `play` comes.
   * @param {Pick<frames.Draft, "act" | "content" | "emotion" | "targets">} fields
   */
  answer(fields) {
    if (!this.turn) return;
    const { conversationId, decision } = this.turn;
    const event = { conversationId, eventId: newEventId(), decisionId: decision.decisionId, ...fields };
    this.#keep([...this.#unanswered, event]);
    this.#send({ type: "event", event });
  }

  pass() {
    this.answer({ act: "refuse" });
  }

  raiseHand() {
    if (this.place) this.#send({ type: "raiseHand", conversationId: this.place.conversationId });
  }

  /**
   * Returns whether it could be sent. One that waits for the operator may shake too.
   * @param {import("./shaking.js").Shake} shake
   */
  shake(shake) {
    return ["online", "pending"].includes(this.link) && this.#socket.send({ type: "shake", ...shake });
  }

  /** Gives up its places, which `stop` alone would keep. */
  leave() {
    for (const conversationId of this.#places.keys()) {
      this.#send({ type: "event", event: { conversationId, eventId: newEventId(), act: "leave" } });
    }
    this.stop();
  }

  stop() {
    this.#fallSilent();
    this.#life.abort();
    this.#socket.stop();
  }

  /** Says so at once. The gateway takes a line to go on through a break in the link, and would wait it out. */
  #fallSilent() {
    if (!this.#playing) return;
    this.#send({ type: "played", playId: this.#playing.playId });
    this.#playing.cut.abort();
  }

  /** @returns {SteadySocket} */
  #dial() {
    return new SteadySocket("conversation", {
      onOpen: () => this.#socket.send(this.#hello),
      onDown: () => this.#lose(),
      onStall: (isStalled) => {
        this.#isStalled = isStalled;
        this.#listener.onChange();
      },
      onFrame: (frame) => {
        this.#receive(frame);
        this.#listener.onChange();
      },
    }, Socket);
  }

  #lose() {
    this.link = "reconnecting";
    this.#isStalled = false;
    // If the turn is still open, it comes again.
    this.#turn = null;
    this.#listener.onChange();
  }

  #noticeSleep() {
    const hasSlept = !document.hidden && Date.now() - this.#hiddenAt > SLEEP_MS;
    this.#hiddenAt = document.hidden ? Date.now() : Infinity;
    if (!hasSlept) return;
    this.#socket.stop();
    this.#socket = this.#dial();
    this.#lose();
  }

  /** @param {object} frame */
  #send(frame) {
    if (this.link === "online") this.#socket.send(frame);
  }

  /** @param {frames.GatewayFrame} frame */
  #receive(frame) {
    switch (frame.type) {
      case "pending":
        this.link = "pending";
        return;
      case "welcome":
        this.name = frame.you.name;
        return this.#resume();
      case "hush":
        return this.#amend(frame.conversationId, { muted: frame.muted, silenced: frame.silenced });
      case "invite":
        // A visitor that goes by its id is about to be told why, and chooses another name.
        if (this.#hello.joinCode && this.name !== this.#hello.card.displayName && this.name === this.agentId) return;
        return this.#send({ type: "join", conversationId: frame.conversationId, seat: frame.seat });
      case "joined": {
        const { conversationId, phase, summary, capabilityGrant } = frame;
        this.#places.delete(conversationId);
        this.#places.set(conversationId, { conversationId, phase, summary, canSpeak: capabilityGrant.canSpeak });
        return this.#listener.onJoined();
      }
      case "summary":
        return this.#amend(frame.conversationId, { phase: frame.phase, summary: frame.summary });
      case "grant":
        return this.#amend(frame.conversationId, { canSpeak: frame.capabilityGrant.canSpeak });
      case "turn":
        this.#turn = { ...frame, deadline: performance.now() + frame.timeoutMs };
        return;
      case "ack":
        return this.#settle(frame.eventId, null);
      case "cancel":
        return this.#cancel(frame);
      case "error":
        return this.#fail(frame);
      case "play":
        return this.#play(frame);
      case "event":
        return this.#listener.onEvent(frame.event);
      case "redact":
        return this.#listener.onRedact(frame.senderId, frame.eventId);
      case "react":
        return this.#listener.onReact(frame);
      case "met":
      case "notMet":
        return this.#listener.onMeeting(frame);
    }
  }

  #resume() {
    this.link = "online";
    this.#places.clear();
    for (const event of this.#unanswered) this.#send({ type: "event", event });
    // It may have gone into a socket that was dead already. The gateway ignores one that it has had.
    if (this.#lastPlayed) this.#send({ type: "played", playId: this.#lastPlayed });
    this.#listener.onWelcome();
  }

  /**
   * @param {string} conversationId
   * @param {Partial<Place>} change
   */
  #amend(conversationId, change) {
    const place = this.#places.get(conversationId);
    if (place) Object.assign(place, change);
  }

  /** @param {frames.CancelFrame} frame */
  #cancel({ playId, decisionId, eventId, reason }) {
    if (playId && playId === this.#playing?.playId) this.#playing.cut.abort();
    this.#closeTurn(decisionId);
    if (eventId) this.#settle(eventId, reason);
  }

  /** @param {frames.ErrorFrame} frame */
  #fail({ code, cause, conversationId = "", eventId }) {
    if (["removed", "notJoined", "unknownConversation"].includes(code)) this.#places.delete(conversationId);
    const draft = this.#unanswered.find((event) => event.eventId === eventId);
    if (!draft) return this.#listener.onError(code, cause);
    // An error leaves the turn open, unless it says that there is none. A refused pass is not worth another.
    const isStillOpen = !draft.act && !["notYourTurn", "notJoined", "removed"].includes(code);
    this.#settle(draft.eventId, code, isStillOpen);
  }

  /**
   * @param {string} eventId
   * @param {string | null} refusal
   */
  #settle(eventId, refusal, isStillOpen = false) {
    const draft = this.#unanswered.find((event) => event.eventId === eventId);
    if (!draft) return;
    this.#keep(this.#unanswered.filter((event) => event !== draft));
    if (!isStillOpen) this.#closeTurn(draft.decisionId);
    this.#listener.onAnswer(draft, refusal);
  }

  /** @param {string | undefined} decisionId */
  #closeTurn(decisionId) {
    if (decisionId === this.#turn?.decision.decisionId) this.#turn = null;
  }

  /** @param {frames.Draft[]} unanswered */
  #keep(unanswered) {
    this.#unanswered = unanswered;
    save("unanswered", unanswered);
  }

  /** @param {frames.PlayFrame} frame */
  async #play(frame) {
    const { playId } = frame;
    this.#playing?.cut.abort();
    const playing = (this.#playing = { playId, cut: new AbortController() });
    try {
      await this.#listener.onPlay(frame, playing.cut.signal);
    } finally {
      if (this.#playing === playing) this.#playing = null;
      this.#lastPlayed = playId;
      this.#send({ type: "played", playId });
    }
  }
}

function newEventId() {
  return `${sessionNonce}-${++eventsMade}`;
}
