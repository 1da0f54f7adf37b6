// A person on Element Web's SDK, driven as person/lines.js says. person/commands.js lists the commands.
//
//     PASSWORD=… node person.js HOMESERVER_URL USER_ID
//
// With CLIENT_LOG=1, the SDK's log goes to stderr.

import "./person/quiet.js";

import { commands } from "./person/commands.js";
import { answer, obey } from "./person/lines.js";
import { logIn } from "./person/login.js";
import { Network } from "./person/network.js";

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

await obey(known);
// The SDK's timers would keep the process alive, even after stopClient.
process.exit(0);
