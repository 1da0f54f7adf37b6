// The stage's feed: what is said and done in the conversation that is on stage.

import { SteadySocket } from "./socket.js";

/** @typedef {import("./face.js").Emotion} Emotion */
/** @typedef {import("./face.js").Reaction} Reaction */
/** @typedef {{id: string, name: string, kind: "agent" | "person" | "host"}} Speaker */

/**
 * @typedef {object} Participant
 * @property {string} id
 * @property {string} name
 * @property {"agent" | "person"} kind
 * @property {string | null} venue Its name. People have none.
 * @property {"available" | "speaking" | "listening" | "muted" | "offline"} state
 * @property {boolean} hasShell
 * @property {boolean} isVisitor
 */

/**
 * @typedef {object} JoinLink
 * @property {string} url
 * @property {string[]} qr Rows of "0" and "1", with no quiet zone.
 * @property {boolean} isLocal The address is loopback, so phones cannot use it.
 */

/**
 * @typedef {object} Scene
 * @property {"scene"} type
 * @property {string} venue
 * @property {string | null} conversation
 * @property {string | null} purpose
 * @property {string | null} topic
 * @property {import("./language.js").Language} language
 * @property {"talking" | "waiting" | "resting" | "paused" | "ended"} phase
 * @property {boolean} silenced
 * @property {Participant[]} participants
 * @property {string | null} thinking Who has the open turn.
 * @property {boolean} hasSystemVoice
 * @property {JoinLink | null} join `null` while visitors are shut out.
 * @property {boolean} voicing This tab is the one that voices.
 */

/**
 * @typedef {object} Line
 * @property {string} key
 * @property {string} eventId
 * @property {Speaker} speaker
 * @property {string | null} venue
 * @property {string} text
 * @property {Emotion | null} emotion
 * @property {Speaker[]} targets
 * @property {string} [before] The sentences of the same line that came before `text`.
 * @property {string[]} [answers] The ids of the people's lines that it answers.
 * @property {string} [reading] What a voice is to say, if that is not `text`.
 */

/**
 * A line begins to be heard at the venue.
 * @typedef {object} LineFrame
 * @property {"line"} type
 * @property {Line} line
 * @property {string} playId
 * @property {boolean} voice This tab must voice it, and then send `played`.
 * @property {boolean} gatewaySpeech A `speech` frame with its key follows.
 * @property {number} expectedMs
 * @property {{id: string, reaction: Reaction}[]} reactions
 */

/**
 * @typedef {Scene | LineFrame
 *   | {type: "speech", key: string, wav: string | null}
 *   | {type: "done", playId: string, isCut: boolean}
 *   | {type: "caption", line: Line, isNotice: boolean}
 *   | {type: "react", id: string, reaction: Reaction}
 *   | {type: "retract", key: string}} FeedFrame
 */

/** @typedef {{type: "sound", on: boolean, ownVoices: boolean} | {type: "played", playId: string}} StageFrame */

/** @typedef {"live" | "reconnecting" | "unauthorized"} FeedState After "unauthorized" it tries no more. */

/**
 * All that has been said of a line that comes a sentence at a time.
 * @param {Line} line
 */
export function textSoFar({ before, text }) {
  if (!before) return text;
  return /[。！？」]$/.test(before) ? before + text : `${before} ${text}`;
}

/**
 * @param {string} token The stage's key, the visitors' pass or the operator's token.
 * @param {{onFrame: (frame: FeedFrame) => void, onState?: (state: FeedState) => void}} listener
 *   `onState` is told of changes only. "live" comes just before a connection's first frame.
 * @returns {{send: (frame: StageFrame) => boolean, stop: () => void}}
 */
export function openFeed(token, { onFrame, onState }) {
  /** @type {FeedState | null} */
  let state = null;
  /** @param {FeedState} next */
  function enter(next) {
    if (next === state) return;
    state = next;
    onState?.(next);
  }

  /** @type {SteadySocket} */
  const socket = new SteadySocket("api/v1/stage", {
    onOpen: () => socket.send({ type: "hello", token }),
    onDown: () => enter("reconnecting"),
    onFrame(frame) {
      if (frame.type !== "error") {
        enter("live");
        onFrame(frame);
      } else if (frame.code === "unauthorized") {
        socket.stop();
        enter("unauthorized");
      }
    },
  });
  return socket;
}
