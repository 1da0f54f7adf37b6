// This phone as a Stack-chan: a device, a ghost and a shell, from joining until it leaves.

import { Captions } from "./captions.js";
import { Device } from "./device.js";
import { textOf } from "./frames.js";
import { ScriptedGhost } from "./ghost/scripted.js";
import { TypedGhost } from "./ghost/typed.js";
import { disown, findIdentity } from "./identity.js";
import { save } from "./saved.js";
import { Shell } from "./shell.js";

/** @import { DeviceListener } from "./device.js" */
/** @import { Draft, HeardEvent, ReactFrame } from "./frames.js" */
/** @import { Profile } from "./saved.js" */

const RETRY_MS = 1500;
/** Coming back by itself would not help after these, or would start a fight with another tab. */
const FINAL = ["wrongJoinCode", "revoked", "replaced", "unsupportedVersion"];

export class Robot {
  /** @type {Device | null} */
  device = null;
  /** @type {string | null} The code of what stopped it, until its owner tries again. */
  stoppedBy = null;
  /** @type {string | null} The code of the last error, until things go well again. */
  problem = null;
  captions = new Captions();
  shell = new Shell(() => this.onChange());
  onChange = () => {};
  /** @type {(frame: ReactFrame) => void} */
  onReact = () => {};
  #pass;
  #retry = 0;
  #life = new AbortController();

  /**
   * @param {Profile} profile
   * @param {string | null} pass
   */
  constructor(profile, pass) {
    this.profile = profile;
    this.#pass = pass;
    const isTyped = profile.kind === "phoneCompanion";
    this.ghost = isTyped ? new TypedGhost(() => this.#changed()) : new ScriptedGhost(profile.name);
    document.addEventListener("visibilitychange", () => this.#changed(), { signal: this.#life.signal });
    this.shell.turnOn();
    this.connect();
  }

  async connect() {
    this.stoppedBy = null;
    save("profile", this.profile);
    this.#changed();
    const identity = await findIdentity(this.profile, this.#pass);
    if (this.#life.signal.aborted) return;
    if (identity === "unreachable") this.#connectLater();
    else if (typeof identity === "string") this.stoppedBy = identity;
    else this.device = new Device(identity, this.profile, this.#listener());
    this.problem = identity === "unreachable" ? identity : null;
    this.#changed();
  }

  /** Does without the pass, and waits for the operator. */
  askToBeLetIn() {
    this.profile.mayWait = true;
    this.connect();
  }

  leave() {
    this.#life.abort();
    clearTimeout(this.#retry);
    this.device?.leave();
    this.device = null;
    this.ghost.follow(null);
    // What is saved belongs to the tab that took over.
    if (this.stoppedBy === "replaced") return;
    if (this.ghost instanceof TypedGhost) this.ghost.leave();
    save("profile", null);
    save("unanswered", null);
  }

  #changed() {
    this.ghost.follow(this.device);
    this.onChange();
  }

  /** @returns {DeviceListener} */
  #listener() {
    return {
      onChange: () => this.#changed(),
      onWelcome: () => {
        this.problem = null;
        this.profile.agentId = this.device?.agentId;
        save("profile", this.profile);
      },
      onAnswer: (draft, refusal) => {
        if (!draft.content) return;
        if (refusal === null) this.#captionOwn(draft);
        this.ghost.settle(draft, refusal);
      },
      onError: (code) => this.#fail(code),
      onEvent: (event) => this.#hear(event),
      onRedact: (senderId, eventId) => this.captions.remove(this.captions.find(senderId, eventId)),
      onReact: (frame) => this.onReact(frame),
      onPlay: (frame, cut) => this.shell.say(frame, cut),
    };
  }

  /** @param {string} code */
  #fail(code) {
    if (code !== "wrongSecret" && !FINAL.includes(code)) {
      this.problem = code;
      return;
    }
    if (code === "wrongSecret" && this.device) disown(this.device.agentId);
    this.device?.stop();
    this.device = null;
    if (code === "revoked" && this.ghost instanceof TypedGhost) this.ghost.leave();
    if (code !== "replaced") {
      this.profile.agentId = undefined;
      save("profile", code === "revoked" ? null : this.profile);
      save("unanswered", null);
    }
    // Another phone took the id, while this one slept or in the same instant.
    if (code === "wrongSecret") this.#connectLater();
    else this.stoppedBy = code;
  }

  #connectLater() {
    this.#retry = setTimeout(() => this.connect(), RETRY_MS * Math.random());
  }

  /** @param {HeardEvent} event */
  #hear(event) {
    const text = textOf(event);
    if (!text) return;
    this.problem = null;
    if (this.ghost instanceof ScriptedGhost) this.ghost.overhear(event.sender, text);
    this.captions.add({ speaker: event.sender, eventId: event.eventId, text, isNotice: event.notice });
  }

  /** @param {Draft} said Its own lines do not come back as events. */
  #captionOwn({ eventId, content = "" }) {
    this.problem = null;
    const id = this.device?.agentId ?? "";
    const own = this.device?.place?.summary.activeParticipants.find((participant) => participant.id === id);
    const speaker = own ?? { id, name: this.profile.name, kind: "agent" };
    this.captions.add({ speaker, eventId, text: content, isOwn: true });
  }
}
