// Asking the robots: the box, the question with its answer, and the talk in which that comes.

import { clearsTheScreen, openFeed, textSoFar } from "../shared/feed.js";
import { Captions } from "./captions.js";
import { Dictation } from "./dictation.js";
import { LOOK_AGAIN_MS } from "./door.js";
import { Exchange } from "./exchange.js";
import { isTooLong } from "./frames.js";
import { load, save } from "./saved.js";

/** @import { ApiError } from "../shared/api.js" */
/** @import { FeedFrame, FeedState, Line, LineFrame, Scene } from "../shared/feed.js" */

/** What the gateway asks of one who has sent too many questions. */
const RATE_WAIT_MS = 10_000;
/** The feed tells of these, and of their end. */
const STANDING_CAUSES = ["closed-to-visitors", "wrong-token", "paused", "ended", "nothing-staged"];

export class Asking {
  /** What is in the box. */
  text = load("box")?.text ?? "";
  /** The id of the robot that the question is for. */
  to = load("box")?.to ?? null;
  isSending = false;
  /** @type {string | null} Why the last question was not taken, until that no longer holds. */
  refusal = null;
  /** @type {FeedState | "connecting"} */
  link = "connecting";
  /** @type {Scene | null} */
  scene = null;
  /** @type {LineFrame | null} */
  sounding = null;
  captions = new Captions();
  onChange = () => {};
  /** @type {(id: string, reaction: import("./frames.js").Reaction) => void} */
  onReact = () => {};
  #feed;
  #lookTimer;
  #refusalTimer = 0;

  /** @param {string} pass */
  constructor(pass) {
    this.exchange = new Exchange(pass, { onAsked: (text) => this.#noteAsked(text), onChange: () => this.onChange() });
    this.dictation = new Dictation(pass, {
      onWords: (words) => this.edit({ text: `${this.text.trim()} ${words}`.trim() }),
      onChange: () => this.onChange(),
    });
    this.#feed = openFeed(pass, {
      onFrame: (frame) => {
        this.#receive(frame);
        this.exchange.findAnswerIn(this.captions.all);
        this.onChange();
      },
      onState: (link) => {
        this.link = link;
        if (link === "live") this.dictation.lookUp();
        if (link === "closed" || link === "unauthorized") this.#forgetTheTalk();
        this.onChange();
      },
    });
    this.#lookTimer = setInterval(() => this.#lookAgain(), LOOK_AGAIN_MS);
  }

  get robots() {
    return this.scene?.participants.filter(({ kind, state }) => kind === "agent" && state !== "offline") ?? [];
  }

  /** The robot that the question is for, while that can answer. */
  get addressee() {
    return this.robots.find(({ id, canBeAsked }) => id === this.to && canBeAsked);
  }

  /** The host's word that a robot has failed to answer the question. */
  get apology() {
    const eventId = this.exchange.now.question?.eventId ?? "";
    return this.captions.all.find(({ isNotice, answers }) => isNotice && answers?.includes(eventId));
  }

  /** @param {{text?: string, to?: string | null}} changes */
  edit({ text = this.text, to = this.to }) {
    Object.assign(this, { text, to });
    this.dictation.settle();
    if (this.refusal !== "rateLimited") this.refusal = null;
    save("box", { text, to });
    this.onChange();
  }

  /** @param {string} [suggestion] Is asked in place of what is in the box. */
  async ask(suggestion) {
    const text = (suggestion ?? this.text).trim();
    if (!text || isTooLong(text) || this.isSending) return;
    this.isSending = true;
    this.refusal = null;
    this.onChange();
    try {
      await this.exchange.ask(text, this.addressee?.id);
    } catch (error) {
      this.#noteRefusal(/** @type {ApiError} */ (error));
    }
    this.#feed.hurry();
    this.isSending = false;
    this.onChange();
  }

  close() {
    clearInterval(this.#lookTimer);
    clearTimeout(this.#refusalTimer);
    this.#feed.stop();
    this.dictation.close();
    this.onChange = () => {};
  }

  #lookAgain() {
    if (this.link === "closed") this.#feed.hurry();
    if (this.link === "live" && !document.hidden && !this.isSending) this.exchange.lookUp();
  }

  /** @param {string} text */
  #noteAsked(text) {
    this.refusal = null;
    if (this.text.trim() === text) this.edit({ text: "" });
    // The feed may have brought the answer sooner.
    this.exchange.findAnswerIn(this.captions.all);
  }

  /** @param {ApiError} error */
  #noteRefusal({ code, cause }) {
    if (STANDING_CAUSES.includes(cause ?? "")) return;
    this.refusal = code === "unreachable" ? "doubtful" : code === "refused" ? (cause ?? code) : code;
    clearTimeout(this.#refusalTimer);
    if (code !== "rateLimited") return;
    this.#refusalTimer = setTimeout(() => {
      this.refusal = null;
      this.onChange();
    }, RATE_WAIT_MS);
  }

  #forgetTheTalk() {
    this.scene = null;
    this.#clear();
  }

  #clear() {
    this.captions.clear();
    this.sounding = null;
  }

  /** @param {FeedFrame} frame */
  #receive(frame) {
    switch (frame.type) {
      case "scene":
        if (clearsTheScreen(this.scene, frame)) this.#clear();
        this.scene = frame;
        return;
      case "recap":
        this.exchange.lookUp();
        return this.#clear();
      case "line":
        this.sounding = frame;
        if (frame.ageMs === undefined) for (const { id, reaction } of frame.reactions) this.onReact(id, reaction);
        return this.#show(frame.line, false);
      case "caption":
        // Why nobody speaks is in the scene, which also tells when that is over.
        if (!frame.isNotice || frame.line.answers) this.#show(frame.line, frame.isNotice);
        return;
      case "done":
        if (frame.playId === this.sounding?.playId) this.sounding = null;
        return;
      case "react":
        return this.onReact(frame.id, frame.reaction);
      case "retract":
        this.captions.remove(this.captions.all.find(({ key }) => key === frame.key));
        this.exchange.lookUp();
    }
  }

  /**
   * @param {Line} line
   * @param {boolean} isNotice
   */
  #show(line, isNotice) {
    const { key, speaker, eventId, answers } = line;
    const text = textSoFar(line);
    const caption = this.captions.add({ key, speaker, eventId, text, isNotice, answers });
    // A person's line is shown whole before it is said a sentence at a time.
    if (text.length > caption.text.length) caption.text = text;
  }
}
