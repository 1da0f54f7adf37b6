import { ClientEvent } from "matrix-js-sdk";

/** @import { MatrixClient, MatrixEvent } from "matrix-js-sdk" */

/** What sync has delivered. The SDK's own timelines hold unsent events too, and start afresh after a gap. */
export class Timelines {
  #client;
  /** @type {Map<string, Map<string, MatrixEvent>>} By room, then by event id in order of arrival. */
  #rooms = new Map();

  /** @param {MatrixClient} client */
  constructor(client) {
    this.#client = client;
    client.on(ClientEvent.Event, (event) => {
      const [roomId, eventId] = [event.getRoomId(), event.getId()];
      // Typing, receipts and an invitation's preview have no event id.
      if (!roomId || !eventId) return;
      if (!this.#rooms.has(roomId)) this.#rooms.set(roomId, new Map());
      this.#rooms.get(roomId).set(eventId, event);
    });
  }

  /**
   * The room's events, oldest first.
   * @param {string} roomId
   */
  read(roomId) {
    const room = this.#client.getRoom(roomId);
    // For an own event the room keeps its local echo, and applies redactions to that.
    const events = [...(this.#rooms.get(roomId) ?? [])].map(([id, event]) => room?.findEventById(id) ?? event);
    return Promise.all(events.map((event) => this.#describe(event)));
  }

  /** @param {MatrixEvent} event */
  async #describe(event) {
    await this.#client.decryptEventIfNeeded(event);
    // Read before the next await, during which a late key could decrypt it.
    const seen = {
      eventId: event.getId(),
      sender: event.getSender(),
      type: event.getType(),
      wireType: event.getWireType(),
      stateKey: event.getStateKey() ?? null,
      // getContent would give the latest edit's.
      content: event.getOriginalContent(),
      undecryptable: event.isDecryptionFailure(),
    };
    const decrypted = event.isEncrypted() && !event.isRedacted() && !seen.undecryptable;
    const info = decrypted ? await this.#client.getCrypto().getEncryptionInfoForEvent(event) : null;
    return { ...seen, shield: info?.shieldColour ?? null, shieldReason: info?.shieldReason ?? null };
  }
}
