// The stage's feed: what is said and done in the conversation that is on stage.

import { CLOSED_TO_VISITORS } from "./api.js";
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
 * @property {boolean} canBeAsked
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
 * @property {boolean} hasSeats
 * @property {string[]} answering The ids of the people's lines that `thinking` is to answer.
 * @property {"operator" | "seats" | null} waitsFor
 * @property {string[]} met The names of those who have just met by a shake.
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
 * @property {"robot" | "venue" | "wrong"} [signed] Left out if it is unsigned.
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
 * A `recap` clears the screen, and the frames from before the connection follow it, each with its `ageMs`.
 * @typedef {{ageMs?: number} & (Scene | LineFrame
 *   | {type: "recap"}
 *   | {type: "speech", key: string, wav: string | null}
 *   | {type: "done", playId: string, isCut: boolean}
 *   | {type: "caption", line: Line, isNotice: boolean}
 *   | {type: "react", id: string, reaction: Reaction}
 *   | {type: "retract", key: string})} FeedFrame
 */

/** @typedef {{type: "sound", on: boolean, ownVoices: boolean} | {type: "played", playId: string}} StageFrame */

/**
 * While it is "closed" to visitors it keeps trying. After "unauthorized" it tries no more.
 * @typedef {"live" | "stalled" | "reconnecting" | "closed" | "unauthorized"} FeedState
 */

/**
 * All that has been said of a line that comes a sentence at a time.
 * @param {Line} line
 */
export function textSoFar({ before, text }) {
  if (!before) return text;
  return /[。！？」]$/.test(before) ? before + text : `${before} ${text}`;
}

/**
 * Whether what was on screen before `next` has to go. So the words that made the operator press stop do not stay.
 * @param {Scene | null} last
 * @param {Scene} next
 */
export function clearsTheScreen(last, next) {
  return next.silenced || next.conversation !== last?.conversation;
}

/**
 * @param {string} token The stage's key, the visitors' pass or the operator's token.
 * @param {{onFrame: (frame: FeedFrame) => void, onState?: (state: FeedState) => void}} listener
 *   `onState` is told of changes only.
 * @returns {{send: (frame: StageFrame) => boolean, hurry: () => void, stop: () => void}}
 */
export function openFeed(token, { onFrame, onState }) {
  /** @type {FeedState | null} */
  let state = null;
  let wasTurnedAway = false;
  /** @param {FeedState} next */
  function enter(next) {
    if (next === state) return;
    state = next;
    onState?.(next);
  }

  /** @type {SteadySocket} */
  const socket = new SteadySocket("api/v1/stage", {
    onOpen: () => socket.send({ type: "hello", token }),
    onDown() {
      if (!wasTurnedAway) enter("reconnecting");
      wasTurnedAway = false;
    },
    onStall: (isStalled) => (isStalled || state === "stalled") && enter(isStalled ? "stalled" : "live"),
    onFrame(frame) {
      if (frame.type !== "error") {
        enter("live");
        for (const each of [frame, ...(frame.frames ?? [])]) onFrame(each);
      } else if (frame.cause === CLOSED_TO_VISITORS) {
        wasTurnedAway = true;
        enter("closed");
      } else if (frame.code === "unauthorized") {
        socket.stop();
        enter("unauthorized");
      }
    },
  });
  return socket;
}
