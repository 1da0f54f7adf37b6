// Who is on stage, and in which group.

/** @typedef {import("../shared/feed.js").Participant} Participant */
/** @typedef {"here" | "elsewhere" | "people"} Place */
/** @typedef {{key: string, place: Place, venue: string | null, members: Participant[]}} Group */

const MOST_GUESTS = 4;
const GUEST_STAY_MS = 180_000;

/** People who hold no seat, and so are in no scene. Each has a face for a while after speaking. */
export class Guests {
  /** @type {Map<string, {participant: Participant, spokeAt: number, timer: number}>} */
  #guests = new Map();
  #onChange;

  /** @param {() => void} onChange */
  constructor(onChange) {
    this.#onChange = onChange;
  }

  get all() {
    return [...this.#guests.values()].map(({ participant }) => participant);
  }

  /**
   * @param {import("../shared/feed.js").Speaker} speaker
   * @param {number} spokeAt By `performance.now`.
   */
  admit({ id, name, kind }, spokeAt) {
    const stayMs = spokeAt + GUEST_STAY_MS - performance.now();
    if (kind !== "person" || stayMs <= 0) return;
    clearTimeout(this.#guests.get(id)?.timer);
    this.#guests.set(id, {
      participant: {
        id, name, kind, venue: null, state: "available", hasShell: false, isVisitor: false, canBeAsked: false,
      },
      spokeAt,
      timer: setTimeout(() => this.dismiss(id), stayMs),
    });
    if (this.#guests.size <= MOST_GUESTS) return this.#onChange();
    const [longestSilent] = [...this.#guests.values()].sort((a, b) => a.spokeAt - b.spokeAt);
    this.dismiss(longestSilent.participant.id);
  }

  /** @param {string} id */
  dismiss(id) {
    clearTimeout(this.#guests.get(id)?.timer);
    if (this.#guests.delete(id)) this.#onChange();
  }
}

/**
 * This venue comes first, then the others by name, then the people.
 * @param {Participant[]} participants Of two with one id, the first counts.
 * @param {string} ownVenue
 * @returns {Group[]}
 */
export function groupsOf(participants, ownVenue) {
  /** @type {Map<string, Group>} */
  const groups = new Map();
  const seen = new Set();
  for (const participant of participants) {
    const { id, kind, venue } = participant;
    if (seen.has(id)) continue;
    seen.add(id);
    // Two venues may share a name, but only other venues' agents have Matrix IDs.
    const place = kind === "person" ? "people" : venue === ownVenue && !id.startsWith("@") ? "here" : "elsewhere";
    const key = { here: "0", elsewhere: `1${venue}`, people: "2" }[place];
    const group = groups.get(key) ?? { key, place, venue, members: [] };
    group.members.push(participant);
    groups.set(key, group);
  }
  return [...groups.values()].sort((a, b) => (a.key < b.key ? -1 : 1));
}
