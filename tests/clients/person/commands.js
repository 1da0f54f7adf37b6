import { EventType } from "matrix-js-sdk";
import { OnlySignedDevicesIsolationMode } from "matrix-js-sdk/lib/crypto-api/index.js";

import { until } from "../until.js";
import { uploadVoice } from "./voice.js";

/**
 * What a person can do, by the name in a command's `do`. Each takes the command and gives the answer's value.
 * @param {import("matrix-js-sdk").MatrixClient} client
 * @param {import("./timelines.js").Timelines} timelines
 * @param {import("./network.js").Network} network
 * @returns {Record<string, (command: Record<string, any>) => unknown>}
 */
export function commands(client, timelines, network) {
  const crypto = client.getCrypto();

  /**
   * Waits until sending to the room is safe: any earlier, the SDK would send in the clear or to too few members.
   * @param {string} roomId
   */
  async function arrived(roomId) {
    // Sync may deliver a new room in pieces, so the server says what there is to wait for.
    const state = await client.roomState(roomId);
    const encrypted = state.some((event) => event.type === EventType.RoomEncryption && event.content.algorithm);
    await until(`${roomId} to arrive by sync`, async () => {
      const room = client.getRoom(roomId);
      return (
        room?.getMyMembership() === "join" &&
        state.every((event) => room.currentState.getStateEvents(event.type, event.state_key)) &&
        (!encrypted || (await crypto.isEncryptionEnabledInRoom(roomId)))
      );
    });
    return roomId;
  }

  const send = async ({ room, type, content }) => (await client.sendEvent(room, type, content)).event_id;

  return {
    createRoom: async ({ options = {} }) => arrived((await client.createRoom(options)).room_id),

    /** `via` names servers to join through, for another server's room without an invitation. */
    join: async ({ room, via }) => arrived((await client.joinRoom(room, { viaServers: via })).roomId),

    /** Waits for the invitation to come back by sync, so that the next message's key goes to the guest too. */
    async invite({ room, user }) {
      const member = () => client.getRoom(room)?.getMember(user);
      const before = member()?.events.member?.getId();
      await client.invite(room, user);
      const synced = () => member()?.membership === "invite" || member()?.events.member?.getId() !== before;
      await until(`the invitation of ${user} to arrive by sync`, synced);
    },

    /** Waits too: the SDK skips a join while it believes that it is still in the room. */
    async leave({ room }) {
      await client.leave(room);
      await until(`leaving ${room} to arrive by sync`, () => client.getRoom(room)?.getMyMembership() !== "join");
    },

    send,

    state: async ({ room, type, key = "", content }) => (await client.sendStateEvent(room, type, content, key)).event_id,

    redact: async ({ room, eventId }) => (await client.redactEvent(room, eventId)).event_id,

    timeline: ({ room }) => timelines.read(room),

    /** `signedByOwner` is null for a user who shares no encrypted room: the SDK checks no signatures of those. */
    async devices({ user }) {
      const devices = (await crypto.getUserDeviceInfo([user], true)).get(user) ?? new Map();
      const describe = async (deviceId) => {
        const status = await crypto.getDeviceVerificationStatus(user, deviceId);
        return { deviceId, signedByOwner: status?.signedByOwner ?? null };
      };
      return Promise.all([...devices.keys()].sort().map(describe));
    },

    /** Element's "exclude insecure devices". */
    onlySignedDevices: () => crypto.setDeviceIsolationMode(new OnlySignedDevicesIsolationMode()),

    async sendVoice({ room, base64, mimeType }) {
      const content = await uploadVoice(client, room, Buffer.from(base64, "base64"), mimeType);
      return send({ room, type: EventType.RoomMessage, content });
    },

    /** With `room`, the next message there needs a new key, and so arrives before it. */
    async holdKeys({ room }) {
      network.hold();
      if (room) await crypto.forceDiscardSession(room);
    },

    releaseKeys: () => network.release(),
  };
}
