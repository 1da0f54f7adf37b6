import Modules from "modules";

import { after, attempt } from "./system.js";

const MOST_REQUESTS = 4;
const REQUEST_MS = 10_000;

/**
 * A server that nothing refers to is collected, with its connections.
 * @type {unknown[]}
 */
const servers = [];

/**
 * @typedef {object} Site
 * @property {string} socketPath
 * @property {(connection: unknown) => void} onSocket
 * @property {(path: string) => Page | undefined} pageAt
 *
 * @typedef {{type: string, body: string}} Page
 */

/**
 * Serves a site with whichever HTTP server the firmware has. It throws if there is none, or the port is taken.
 * @param {number} port
 * @param {Site} site
 */
export function serve(port, site) {
  const provider = typeof device === "undefined" ? undefined : device.network?.http?.server;
  if (provider && Modules.has("embedded:network/http/server/route/ws/handshake")) {
    const handshake = Modules.importNow("embedded:network/http/server/route/ws/handshake");
    servers.push(new provider.io({ ...provider, port, onRoute: (request) => route(request, site, handshake) }));
    return;
  }

  const Server = Modules.importNow("embedded:network/http/server");
  const handshake = Modules.importNow("embedded:network/http/server/options/websocket");
  const watch = watcher();
  /** @param {HttpConnection} connection */
  function onConnect(connection) {
    watch(connection);
    connection.accept({ onRequest: (request) => (connection.route = route(request, site, handshake)) });
  }
  servers.push(new Server({ io: Modules.importNow("embedded:io/socket/listener"), port, onConnect }));
}

/**
 * @param {HttpRequest} request
 * @param {Site} site
 * @param {HttpRoute} handshake
 * @returns {HttpRoute}
 */
function route({ method, path: target, headers }, site, handshake) {
  const [path] = target.split("?");
  if (method !== "GET") return reply(405, { type: "text/plain", body: "Only GET\n" });
  if (path !== site.socketPath) {
    const page = site.pageAt(path);
    return reply(page ? 200 : 404, page ?? { type: "text/plain", body: "Not found\n" });
  }
  if (headers.get("upgrade")?.toLowerCase() !== "websocket") {
    return reply(400, { type: "text/plain", body: "This address takes a WebSocket\n" });
  }
  return {
    ...handshake,
    onDone() {
      attempt(() => site.onSocket(this.detach()));
    },
  };
}

/**
 * @param {number} status
 * @param {Page} page
 * @returns {HttpRoute}
 */
function reply(status, { type, body }) {
  const bytes = ArrayBuffer.fromString(body);
  let written = 0;
  return {
    onResponse(response) {
      response.status = status;
      response.headers.set("content-type", `${type}; charset=utf-8`);
      response.headers.set("content-length", bytes.byteLength);
      response.headers.set("connection", "close");
      // All that is served is public, and the host page may be on another robot's origin.
      response.headers.set("access-control-allow-origin", "*");
      this.respond(response);
    },
    onWritable(count) {
      const piece = bytes.slice(written, written + count);
      written += piece.byteLength;
      if (piece.byteLength) attempt(() => this.write(piece));
    },
  };
}

/** The older server waits for a request for ever. Closing a connection that is done, or detached, does nothing. */
function watcher() {
  /** @type {Set<() => void>} */
  const closers = new Set();
  /** @param {HttpConnection} connection */
  return (connection) => {
    const close = () => {
      stopTimer();
      closers.delete(close);
      attempt(() => connection.close());
    };
    const stopTimer = after(REQUEST_MS, close);
    if (closers.add(close).size > MOST_REQUESTS) [...closers][0]();
  };
}
