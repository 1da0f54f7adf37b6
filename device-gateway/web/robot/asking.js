// A visitor's question, and the talk in which its answer comes.

import { command } from "../shared/api.js";
import { openFeed, textSoFar } from "../shared/feed.js";
import { Captions } from "./captions.js";
import { visitorKey } from "./identity.js";

/** @import { ApiError } from "../shared/api.js" */
/** @import { FeedFrame, FeedState, Line, LineFrame, Scene } from "../shared/feed.js" */
/** @import { Caption } from "./captions.js" */

const VISITOR = { id: "@visitor", name: "", kind: /** @type {const} */ ("person") };

export class Asking {
  /** What is in the box. */
  text = "";
  /** @type {string | null} The id of the robot that the question is for. */
  to = null;
  isSending = false;
  /** @type {Caption | null} */
  question = null;
  /** @type {Caption | null} */
  answer = null;
  /** @type {Caption | null} The host's word that a robot has failed to answer it. */
  apology = null;
  /** @type {string | null} The code of why the question was not taken. */
  problem = null;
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
  #pass;
  #feed;
  /** @type {WeakMap<Caption, string>} The feed's key for each caption. */
  #keys = new WeakMap();

  /** @param {string} pass */
  constructor(pass) {
    this.#pass = pass;
    this.#feed = openFeed(pass, {
      onFrame: (frame) => {
        this.#receive(frame);
        this.onChange();
      },
      onState: (link) => {
        // The feed does not repeat the deletions that it missed.
        if (link === "live") this.captions.keepOnly([this.question, this.answer]);
        this.link = link;
        this.sounding = null;
        this.onChange();
      },
    });
  }

  get robots() {
    return this.scene?.participants.filter(({ kind, state }) => kind === "agent" && state !== "offline") ?? [];
  }

  /** @param {string} [suggestion] Is asked in place of what is in the box. */
  async ask(suggestion) {
    const typed = this.text;
    const text = (suggestion ?? typed).trim();
    if (!text || this.isSending) return;
    const to = this.robots.find(({ id }) => id === this.to)?.id;
    this.isSending = true;
    this.problem = null;
    this.onChange();
    try {
      const { eventId } = await command(this.#pass, { command: "askAs", key: visitorKey(), text, to });
      // The feed may have brought the question, and even its answer, sooner.
      this.question = this.captions.add({ speaker: VISITOR, eventId, text });
      this.answer = this.apology = null;
      this.#findAnswer();
      if (suggestion === undefined && this.text === typed) this.text = "";
    } catch (error) {
      this.problem = this.#explain(/** @type {ApiError} */ (error));
    }
    this.isSending = false;
    this.onChange();
  }

  close() {
    this.#feed.stop();
    this.onChange = () => {};
  }

  /** @param {ApiError} error */
  #explain({ code, reason }) {
    if (code === "unauthorized") return "wrongJoinCode";
    if (code !== "refused") return code;
    if (this.scene?.phase === "ended") return "conversationEnded";
    return this.scene?.silenced || this.scene?.phase === "paused" ? "stopped" : (reason ?? "unsafe");
  }

  /** @param {FeedFrame} frame */
  #receive(frame) {
    switch (frame.type) {
      case "scene":
        this.scene = frame;
        return;
      case "line":
        this.sounding = frame;
        for (const { id, reaction } of frame.reactions) this.onReact(id, reaction);
        return this.#show(frame.line, false);
      case "caption":
        return this.#show(frame.line, frame.isNotice);
      case "done":
        if (frame.playId === this.sounding?.playId) this.sounding = null;
        return;
      case "react":
        return this.onReact(frame.id, frame.reaction);
      case "retract":
        return this.#retract(frame.key);
    }
  }

  /**
   * @param {Line} line
   * @param {boolean} isNotice
   */
  #show(line, isNotice) {
    const { key, speaker, eventId, answers } = line;
    const caption = this.captions.add({ speaker, eventId, text: line.text, isNotice, answers });
    if (line.before) caption.text = textSoFar(line);
    this.#keys.set(caption, key);
    this.#findAnswer();
  }

  #findAnswer() {
    const { question } = this;
    if (!question || this.answer) return;
    const replies = this.captions.all.filter(({ answers }) => answers?.includes(question.eventId));
    this.answer = replies.find(({ isNotice }) => !isNotice) ?? null;
    this.apology = replies.find(({ isNotice }) => isNotice) ?? null;
  }

  /** @param {string} key */
  #retract(key) {
    const isRetracted = (/** @type {Caption | null} */ caption) => caption && this.#keys.get(caption) === key;
    this.captions.remove(this.captions.all.find(isRetracted));
    if (isRetracted(this.question) || isRetracted(this.answer)) this.question = this.answer = null;
  }
}
