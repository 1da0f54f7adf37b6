// Runs in the browser: Hydrogen's room view, and the handles by which hydrogen.js drives it.

import {
  Client,
  createNavigation,
  createRouter,
  FeatureSet,
  LoadStatus,
  PasswordLoginMethod,
  Platform,
  RoomView,
  RoomViewModel,
  viewClassForTile,
} from "hydrogen-view-sdk";

/** Hydrogen hands its token to a service worker, and fails without one. browser.js stands in for it. */
class WorkerlessPlatform extends Platform {
  get updateService() {
    return { updateAuthData: ({ accessToken }) => globalThis.useToken(accessToken) };
  }
}

const platform = new WorkerlessPlatform({
  container: document.body,
  assetPaths: { olm: { wasm: "olm.wasm", wasmBundle: "olm.js" } },
  config: {},
});
const features = new FeatureSet();
const client = new Client(platform, features);
let sent = false;
let sendError;

globalThis.hydrogen = {
  /** @param {{homeserver: string, username: string, password: string}} account */
  async logIn(account) {
    await client.startWithLogin(new PasswordLoginMethod(account));
    if (client.loadStatus.get() !== LoadStatus.Ready) {
      throw new Error(`cannot log in: ${client.loadError?.message ?? client.loadStatus.get()}`);
    }
  },

  /** @param {string} roomId */
  isIn: (roomId) => Boolean(client.session.rooms.get(roomId)),

  /** @param {string} roomId */
  async show(roomId) {
    const { session } = client;
    const navigation = createNavigation();
    const urlRouter = createRouter({ navigation, history: platform.history });
    const room = session.rooms.get(roomId);
    // A message leaves this queue once it has come back by sync. Hydrogen has no public view of that.
    room._sendQueue.pendingEvents.subscribe({
      onAdd() {},
      onUpdate: (_index, event) => (sendError ??= event.error),
      onRemove: () => (sent = true),
    });
    const model = new RoomViewModel({ room, session, platform, navigation, urlRouter, features });
    await model.load();
    document.body.append(new RoomView(model, viewClassForTile).mount());
  },

  hasSent() {
    if (sendError) throw new Error(`cannot send: ${sendError.message}`);
    return sent;
  },
};
