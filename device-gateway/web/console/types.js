// The parts of the operator API's answers that the console reads.

/**
 * @typedef {{id: string, name: string, kind: "agent" | "person" | "host"}} Participant
 * @typedef {"talking" | "waiting" | "resting" | "paused" | "ended"} Phase
 * @typedef {{url: string, qr: string[]}} Link
 * @typedef {{stage: Link, console: Link, robot: Link | null, isLocal: boolean}} Links
 * @typedef {{ghosts: string[], voices: string[], transcribes: boolean}} Offer
 * @typedef {{ghost: string, day: string, tokens: number, requests: number, lostTurns: number,
 *   dailyTokens: number | null}} GhostUse
 * @typedef {{conversations: {conversation: string, summary: string | null, met: string[]}[],
 *   lastPrompt: {role: string, content: string}[]}} Memory
 * @typedef {{source: string, heading: string, text: string}} Passage
 * @typedef {{id: string, expiresUnixMs: number, admitted: string[]}} OpenLink
 * @typedef {{user: string, reason: string | null, hasASpentLink: boolean}} Knocker
 * @typedef {{by: "nothing" | "lane" | "room", why: string | null, isPaced: boolean, silent: string[],
 *   delayMs: number | null}} Way
 * @typedef {{name: string, isHome: boolean, isReachable: boolean, silentMs: number | null}} OtherVenue
 */

/**
 * @typedef {object} Status
 * @property {string} venue
 * @property {boolean} silenced
 * @property {Uplink | null} link
 * @property {Device[]} devices
 * @property {Conversation[]} conversations
 * @property {Offer} offer
 * @property {GhostUse[]} ghosts
 * @property {{conversation: string | null, screens: number, hasSound: boolean, phones: number,
 *   visitors: boolean, linksMark: string}} stage
 */

/**
 * @typedef {object} Uplink
 * @property {boolean} up
 * @property {string | null} problem
 * @property {string | null} homeserverProblem
 * @property {string | null} hostUser
 * @property {number} queued
 * @property {number} notSent
 * @property {Record<string, string | null>} awaitedRooms
 * @property {Record<string, string>} dormantRooms
 */

/**
 * @typedef {object} Device
 * @property {string} agent
 * @property {string} name
 * @property {"pending" | "connected" | "offline"} state
 * @property {string | null} ghost
 * @property {string | null} kind
 * @property {boolean} isFactory
 * @property {boolean} isVisitor
 * @property {boolean} hasShell
 * @property {number | null} goneMs
 * @property {string | null} problem
 * @property {{name: string | null, ghost: string | null, persona: string | null, voice: string | null,
 *   listening: boolean, position: number | null, mirrored: boolean,
 *   published: boolean, way: {kind: string, url?: string} | null}} settings
 */

/**
 * @typedef {object} Conversation
 * @property {string} id
 * @property {Phase} phase
 * @property {"home" | "follower" | "standIn"} hosting
 * @property {"charter" | "console" | "followed" | "invited"} origin
 * @property {string} hostType
 * @property {boolean} hushed
 * @property {number} deletions
 * @property {string | null} purpose
 * @property {string | null} topic
 * @property {Agent[]} agents
 * @property {{name: string, role: string | null, holder: string | null}[]} seats
 * @property {OtherVenue[]} venues
 * @property {Way | null} way
 * @property {number} privateWaiting
 * @property {OpenLink[]} links
 * @property {Knocker[]} knocks
 * @property {Participant | null} sounding
 * @property {Decision | null} lastDecision
 * @property {{id: string | null, alias: string | null, problem: string | null, encrypted: boolean} | null} room
 */

/**
 * @typedef {object} Agent
 * @property {Participant} participant
 * @property {string | null} venue
 * @property {string | null} seat
 * @property {"available" | "speaking" | "listening" | "muted" | "offline"} state
 * @property {Record<string, boolean | string>} grant
 * @property {boolean} isMuted
 * @property {boolean} isThinking
 * @property {number} misses
 * @property {boolean} shellInDoubt
 * @property {boolean} awaitsAYes
 * @property {string | null} claimedSeat
 */

/**
 * @typedef {object} Decision
 * @property {string} decisionId
 * @property {string} reasonCode
 * @property {Phase} phase
 * @property {Participant[]} targetParticipants
 * @property {Participant} [selectedSpeaker]
 * @property {string} [visibleUtterance]
 * @property {string} [topic]
 * @property {number} [bidWindowMs]
 * @property {number} [waitMs]
 * @property {boolean} [standIn]
 * @property {"repetition" | "compliments"} [movesOnFrom]
 */

/**
 * @typedef {object} TalkEvent
 * @property {Participant} sender
 * @property {Participant[]} targets
 * @property {string} act
 * @property {string} contentType
 * @property {any} content
 * @property {string} [decisionId]
 * @property {string} [callId]
 * @property {string} [messageKind]
 * @property {string} eventId
 * @property {{id: string, move: string, tool?: string, by?: Participant}} [request]
 * @property {boolean} [private]
 * @property {boolean} [notice]
 * @property {string} [deed]
 * @property {boolean} [redacted]
 * @property {boolean} [history]
 * @property {boolean} [late]
 * @property {string} [signed]
 */

/**
 * @typedef {{number: number, unixMs: number} & (
 *   {kind: "event", event: TalkEvent, venue: string | null} |
 *   {kind: "decision", decision: Decision} |
 *   {kind: "presence", participant: Participant, movement: string})} LogRecord
 */

/**
 * @typedef {object} OpenRequest
 * @property {string} id
 * @property {string | null} kind
 * @property {string | null} tool
 * @property {Participant} from
 * @property {Participant} to
 * @property {string} state
 * @property {Participant | null} waitsFor
 * @property {boolean} isAway
 * @property {string[]} nextMoves
 * @property {number | null} dueInMs
 * @property {{by: Participant, move: string, counts: boolean}[]} moves
 * @property {(TalkEvent | null)[]} events
 */

export {};

/**
 * @typedef {{name: string, url: string | null, model: string | null, hasKey: boolean}} Server
 *
 * @typedef {object} Settings
 * @property {boolean} isFirstRun
 * @property {string} file
 * @property {string | null} problem
 * @property {string[]} awaitsRestart
 * @property {string} venue
 * @property {boolean} canBeRenamed
 * @property {Server[]} minds
 * @property {{name: string, isInstalled: boolean}[]} voices
 * @property {string | null} whyNoJapanese
 * @property {Server | null} listening
 * @property {boolean} https
 * @property {boolean} shakeAdmits
 * @property {Record<string, string>} permissions
 * @property {string | null} retention
 * @property {string | null} account
 * @property {boolean} canHaveAnAccount
 * @property {string} robotUrl
 * @property {string} factoryUrl
 * @property {string} mcpUrl
 */
