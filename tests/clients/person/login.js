import { createClient, Filter } from "matrix-js-sdk";

import { until } from "../until.js";
import { Timelines } from "./timelines.js";

/** The server leaves out what exceeds this in one sync, and tests look for every event. */
const EVENTS_PER_SYNC = 1000;

/**
 * Logs a new device in and sets it up as Element does a new account. An identity that the user had is replaced.
 * @param {{homeserver: string, userId: string, password: string, fetchFn: typeof fetch}} account
 */
export async function logIn({ homeserver, userId, password, fetchFn }) {
  const server = { baseUrl: homeserver, fetchFn };
  const credentials = { type: "m.login.password", identifier: { type: "m.id.user", user: userId }, password };
  const login = await createClient(server).loginRequest(credentials);

  /** @type {[id: string, key: Uint8Array] | null} */
  let storageKey = null;
  const client = createClient({
    ...server,
    userId: login.user_id,
    deviceId: login.device_id,
    accessToken: login.access_token,
    cryptoCallbacks: {
      cacheSecretStorageKey: (id, _description, key) => (storageKey = [id, key]),
      getSecretStorageKey: async () => storageKey,
    },
  });
  await client.initRustCrypto({ useIndexedDB: false });

  // Syncing comes first, because the SDK waits for each secret that it stores to come back by sync.
  const timelines = new Timelines(client);
  const filter = new Filter(login.user_id);
  filter.setTimelineLimit(EVENTS_PER_SYNC);
  await client.startClient({ filter, initialSyncLimit: EVENTS_PER_SYNC });
  await until("the first sync", () => client.isInitialSyncComplete());

  // Storage before cross-signing: the new keys go straight into it, and an older storage's key is never needed.
  const crypto = client.getCrypto();
  const recovery = await crypto.createRecoveryKeyFromPassphrase();
  await crypto.bootstrapSecretStorage({ setupNewSecretStorage: true, createSecretStorageKey: async () => recovery });
  await crypto.bootstrapCrossSigning({
    setupNewCrossSigning: true,
    authUploadDeviceSigningKeys: (upload) => upload(credentials),
  });
  return { client, timelines, recoveryKey: recovery.encodedPrivateKey };
}
