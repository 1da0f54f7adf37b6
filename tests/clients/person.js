// A person on Element Web's SDK, driven by one JSON command a line. person/commands.js lists the commands.
//
//     PASSWORD=… node person.js HOMESERVER_URL USER_ID
//
// Every line on stdout is {"ok":VALUE} or {"error":"…"}; the first tells how logging in went.
// With CLIENT_LOG=1, the SDK's log goes to stderr.

import "./person/quiet.js";

import { createInterface } from "node:readline";

import { commands } from "./person/commands.js";
import { logIn } from "./person/login.js";
import { Network } from "./person/network.js";

/**
 * Prints the outcome of `work` as one line, and resolves once that is written.
 * @param {() => Promise<unknown>} work
 * @returns {Promise<boolean>} Whether it succeeded.
 */
async function answer(work) {
  const outcome = await work().then(
    (value) => ({ ok: value ?? null }),
    (error) => ({ error: String(error?.message ?? error) }),
  );
  await new Promise((written) => process.stdout.write(`${JSON.stringify(outcome)}\n`, written));
  return "ok" in outcome;
}

/** @type {ReturnType<typeof commands>} */
let known;

const loggedIn = await answer(async () => {
  const [homeserver, userId] = process.argv.slice(2);
  const password = process.env.PASSWORD;
  if (!homeserver || !userId || !password) throw new Error("usage: PASSWORD=… node person.js HOMESERVER_URL USER_ID");
  const network = new Network(homeserver);
  const { client, timelines, recoveryKey } = await logIn({ homeserver, userId, password, fetchFn: network.fetch });
  known = commands(client, timelines, network);
  return { recoveryKey, deviceId: client.getDeviceId() };
});
if (!loggedIn) process.exit(1);

for await (const line of createInterface({ input: process.stdin })) {
  await answer(async () => {
    const command = JSON.parse(line);
    if (!Object.hasOwn(known, command?.do)) throw new Error(`unknown command: ${command?.do}`);
    return known[command.do](command);
  });
}
// The SDK's timers would keep the process alive, even after stopClient.
process.exit(0);
