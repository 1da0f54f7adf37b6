// This phone as a Stack-chan: a device, a ghost and a shell, from joining until it leaves.

import { CLOSED_TO_VISITORS } from "../shared/api.js";
import { Captions } from "./captions.js";
import { Device } from "./device.js";
import { LOOK_AGAIN_MS } from "./door.js";
import { textOf } from "./frames.js";
import { ScriptedGhost } from "./ghost/scripted.js";
import { TypedGhost } from "./ghost/typed.js";
import { disown, findIdentity } from "./identity.js";
import { Meeting } from "./meeting.js";
import { load, save } from "./saved.js";
import { Shell } from "./shell.js";

/** @import { DeviceListener } from "./device.js" */
/** @import { Draft, HeardEvent, ReactFrame } from "./frames.js" */
/** @import { Profile } from "./saved.js" */

const RETRY_MS = 1500;
/** Coming back by itself would not help after these, or would start a fight with another tab. */
const FINAL = ["wrongJoinCode", "revoked", "replaced", "unsupportedVersion"];
/** These pass, and it then joins by itself. */
export const PASSING = ["closed", "ended", "notFound", "seatRequired", "noFreeId"];
/** @type {Record<string, string>} What a cause says better than its code. */
const CAUSES = { [CLOSED_TO_VISITORS]: "closed", "wrong-pass": "wrongJoinCode" };

export class Robot {
  /** @type {Device | null} */
  device = null;
  /** @type {string | null} The code of what stopped it, until its owner tries again. */
  stoppedBy = null;
  /** @type {string | null} The code of the last error, until things go well again. */
  problem = null;
  captions = new Captions();
  shell = new Shell(() => this.onChange());
  meeting = new Meeting((shake) => this.device?.shake(shake) ?? false, () => this.onChange());
  onChange = () => {};
  /** @type {(frame: ReactFrame) => void} */
  onReact = () => {};
  /** @type {(cause: string) => void} */
  onNameRefused = () => {};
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
    clearTimeout(this.#retry);
    if (!PASSING.includes(this.stoppedBy ?? "")) this.stoppedBy = null;
    save("profile", this.profile);
    this.#changed();
    const identity = await findIdentity(this.profile, this.#pass);
    if (this.#life.signal.aborted) return;
    this.stoppedBy = typeof identity === "string" && identity !== "unreachable" ? identity : null;
    if (typeof identity !== "string") this.device ??= new Device(identity, this.profile, this.#listener());
    else if (identity !== "wrongJoinCode") this.#connectLater(LOOK_AGAIN_MS);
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
    this.meeting.stop();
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
    if (this.device?.place?.silenced) this.captions.clear();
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
        if (this.profile.agentId !== load("ownId")) save("lastId", this.profile.agentId ?? null);
      },
      onJoined: () => (this.problem = null),
      onAnswer: (draft, refusal) => {
        if (!draft.content) return;
        if (refusal === null) this.#captionOwn(draft);
        this.ghost.settle(draft, refusal);
      },
      onError: (code, cause = "") =>
        cause.startsWith("name-") ? this.onNameRefused(cause) : this.#fail(CAUSES[cause] ?? code),
      onEvent: (event) => this.#hear(event),
      onRedact: (senderId, eventId) => this.captions.remove(this.captions.find(senderId, eventId)),
      onReact: (frame) => this.onReact(frame),
      onMeeting: (frame) => this.meeting.hear(frame),
      onPlay: (frame, cut) => this.shell.say(frame, cut),
    };
  }

  /** @param {string} code */
  #fail(code) {
    // A moderator may have barred that id.
    if (code === "removed") save("lastId", null);
    if (code !== "wrongSecret" && code !== "closed" && !FINAL.includes(code)) {
      this.problem = code;
      return;
    }
    if (code === "wrongSecret" && this.device) disown(this.device.agentId);
    this.device?.stop();
    this.device = null;
    if (code !== "wrongSecret" && code !== "replaced" && this.ghost instanceof TypedGhost) this.ghost.leave();
    if (code !== "replaced") {
      this.profile.agentId = undefined;
      save("profile", code === "revoked" ? null : this.profile);
      save("unanswered", null);
    }
    // Another phone took the id, while this one slept or in the same instant.
    if (code === "wrongSecret") return this.#connectLater(RETRY_MS * Math.random());
    this.stoppedBy = code;
    if (code === "closed") this.#connectLater(LOOK_AGAIN_MS);
  }

  /** @param {number} ms */
  #connectLater(ms) {
    clearTimeout(this.#retry);
    this.#retry = setTimeout(() => this.connect(), ms);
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
