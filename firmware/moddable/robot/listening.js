import Modules from "modules";

import { Door } from "../core/door.js";
import { LOADER_PAGE } from "../core/loader-page.js";
import { announce } from "./announce.js";
import { AttachedSocket } from "./attached.js";
import { dialCode, grouped, proof } from "./dial-code.js";
import { hostName } from "./identity.js";
import { CANNOT_LISTEN, dialMe, SHORT_CODE } from "./notices.js";
import { serve } from "./server.js";
import { after, attempt, log, randomHex } from "./system.js";

const PORT = 80;
const PATH = "/conversation";
const CARD_PATH = "/.well-known/stackchan-agent-card.json";
const ADDRESS_CHECK_MS = 5000;

/**
 * Waits to be dialled.
 * @param {Settings} settings
 * @param {Card} card
 * @param {(socket: Socket) => Reader} onProven
 * @param {(words: Words) => void} onIdleNotice Gets what the balloon is to say while nobody is connected.
 */
export default function listen(settings, card, onProven, onIdleNotice) {
  const code = dialCode(settings);
  if (!code) {
    log(SHORT_CODE.en);
    return onIdleNotice(SHORT_CODE);
  }

  const port = Number(settings.port || PORT);
  const host = hostName(card.agentId);
  /** @type {string | undefined} */
  let claimed;
  /** @param {string} name */
  const withPort = (name) => (port === PORT ? name : `${name}:${port}`);

  const door = new Door({ nonce: () => randomHex(32), macOf: (nonce) => proof(code, nonce), after, log, onProven });
  try {
    serve(port, {
      socketPath: PATH,
      onSocket: (connection) => door.answer((handlers) => new AttachedSocket(connection, handlers)),
      pageAt(path) {
        if (path === "/") return { type: "text/html", body: LOADER_PAGE };
        if (path !== CARD_PATH) return undefined;
        const url = `ws://${withPort(claimed ?? ipAddress() ?? `${host}.local`)}${PATH}`;
        return { type: "application/json", body: JSON.stringify(publicCard(card, url)) };
      },
    });
  } catch (error) {
    log(`cannot listen: ${error}`);
    return onIdleNotice(CANNOT_LISTEN);
  }

  const show = () => {
    const address = ipAddress();
    onIdleNotice(dialMe(claimed ? withPort(claimed) : host, address && withPort(address), grouped(code)));
  };
  /** @param {string} name */
  const onClaimed = (name) => {
    claimed = `${name}.local`;
    show();
  };
  let announced = false;
  // The router may come up after the robot, or give it another address.
  (function check() {
    show();
    if (!announced && (ipAddress() || !Modules.has("net"))) {
      attempt(() => {
        announce({ host, port, txt: { path: PATH, name: txtName(card.displayName) } }, onClaimed);
        announced = true;
      });
    }
    after(ADDRESS_CHECK_MS, check);
  })();

  // Where Wi-Fi dozes, it is late for those who call unasked.
  if (Modules.has("network-power")) attempt(async () => (await import("network-power")).acquireLowLatency());
}

/**
 * @param {Card} card
 * @param {string} url
 */
function publicCard({ agentId, displayName, aliases, endpointKind, publicKey, capabilities: { shell, ghost } }, url) {
  const ways = { supportedTransports: [{ kind: "websocket", url }], authRequirements: [{ kind: "dialCode" }] };
  return { agentId, displayName, aliases, endpointKind, publicKey, capabilities: { shell, ghost }, ...ways };
}

/**
 * A TXT entry has at most 255 bytes.
 * @param {string} name
 */
function txtName(name) {
  return [...name].slice(0, 60).join("");
}

function ipAddress() {
  const address = Modules.has("net") ? Modules.importNow("net").get("IP") : undefined;
  return address && address !== "0.0.0.0" ? address : undefined;
}
