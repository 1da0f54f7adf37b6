// A real gateway, robots on its device protocol, and a real Chromium. BRIDGE_BINARY names the program.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { mkdtemp, readFile, rm, writeFile } from "node:fs/promises";
import { createServer } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

import { WebSocket } from "ws";

import { launch } from "../hydrogen/browser.js";
import { PATIENCE_MS, until } from "../until.js";

export { until };

export const PHONE = { width: 390, height: 844 };
export const MONITOR = { width: 1920, height: 1080 };

export const BINARY =
  process.env.BRIDGE_BINARY ?? fileURLToPath(new URL("../../../target/debug/stackchan-bridge", import.meta.url));
const JOIN_CODE = "open-sesame";

/**
 * Starts a LAN-only venue in a folder of its own. With no charter it hosts an open "lobby".
 * A refused `command` or `query` throws an error with the gateway's `code` and `reason`, and the HTTP `status`.
 * `halt` stops the gateway and keeps its folder, `restart` starts it on the same port, and `stop` cleans up.
 * Between `freeze` and `thaw` it keeps its sockets, and answers on none.
 */
export async function startVenue({ charter, config, host = "127.0.0.1" } = {}) {
  const folder = await mkdtemp(join(tmpdir(), "stackchan-pages-"));
  const address = `${host}:${await freePort()}`;
  const args = ["serve", "--dir", folder, "--listen", address, "--join-code", JOIN_CODE, "--no-mdns"];
  if (config) await writeFile(join(folder, "config.toml"), config);
  if (charter) {
    await writeFile(join(folder, "band.yml"), charter);
    args.push("--charter", join(folder, "band.yml"));
  }

  let gateway;
  const venue = {
    url: `http://${address}`,
    folder,
    joinCode: JOIN_CODE,
    command: (body) => post(venue, "command", body),
    query: (body) => post(venue, "query", body),
    status: () => venue.query({ query: "status" }),
    records: (conversation) => readRecord(venue, conversation),
    halt: () => gateway?.end(),
    freeze: () => gateway.signal("SIGSTOP"),
    thaw: () => gateway.signal("SIGCONT"),
    async restart() {
      await venue.halt();
      gateway = run(args);
      await until("the gateway", () => gateway.isReady(venue.url));
      const contact = () => readFile(join(folder, "gateway.json"), "utf8").then(JSON.parse, () => null);
      venue.token = (await until("gateway.json", contact)).token;
    },
    async stop() {
      await venue.halt();
      await rm(folder, { recursive: true, force: true });
    },
  };
  try {
    await venue.restart();
    const links = await venue.query({ query: "links" });
    venue.links = { stage: links.stage.url, console: links.console.url, robot: links.robot?.url ?? null };
  } catch (error) {
    await venue.stop();
    throw error;
  }
  return venue;
}

export async function freePort() {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address();
  await once(server.close(), "close");
  return port;
}

function run(args) {
  const child = spawn(BINARY, args, { stdio: ["ignore", "ignore", "pipe"] });
  let complaints = "";
  let hasEnded = false;
  const kill = () => child.kill("SIGKILL");
  process.once("exit", kill);
  child.stderr.on("data", (text) => (complaints += text));
  child.on("error", (error) => (complaints += error.message));
  const ended = new Promise((resolve) => child.on("close", resolve)).then(() => {
    hasEnded = true;
    process.off("exit", kill);
  });
  return {
    async isReady(url) {
      if (hasEnded) throw new Error(`${BINARY} did not start: ${complaints}`);
      return (await fetch(`${url}/health/ready`).catch(() => null))?.ok;
    },
    signal: (name) => child.kill(name),
    end() {
      kill();
      return ended;
    },
  };
}

async function post(venue, route, body) {
  const response = await fetch(`${venue.url}/api/v1/${route}`, {
    method: "POST",
    headers: { authorization: `Bearer ${venue.token}`, "content-type": "application/json" },
    body: JSON.stringify(body),
  });
  const answer = await response.json();
  if (response.ok) return answer;
  throw Object.assign(new Error(answer.message), answer, { status: response.status });
}

async function readRecord(venue, conversation) {
  const all = [];
  for (;;) {
    const { records } = await venue.query({ query: "log", conversation, after: all.at(-1)?.number ?? 0 });
    if (records.length === 0) return all;
    all.push(...records);
  }
}

/**
 * Connects a robot that accepts every invitation, and resolves once it is welcomed or pending.
 * `answer` gets each `turn` frame, and gives a line, an event's fields, or `undefined` to let the turn run.
 * With no `answer` it passes. `card` adds to its card.
 */
export async function connectRobot(venue, options) {
  const { agentId, name = agentId, ghost = true, shell = true, withCode = true, autoPlay = true } = options;
  const { answer = () => ({ act: "refuse" }), card = {} } = options;
  const socket = new WebSocket(`${venue.url.replace("http", "ws")}/conversation`);
  const closed = new Promise((resolve) => socket.on("close", resolve));
  const frames = [];
  const robot = {
    frames,
    send: (frame) => socket.send(JSON.stringify(frame)),
    /** The first frame, past or future, that `predicate` accepts. */
    waitFor: (predicate) => until(`a frame for ${agentId} with ${predicate}`, () => frames.find(predicate)),
    close() {
      socket.close();
      return closed;
    },
  };

  // A gateway that is killed resets the socket.
  socket.on("error", () => {});
  socket.on("message", async (data) => {
    const frame = JSON.parse(data);
    const { type, conversationId } = frame;
    frames.push(frame);
    if (type === "invite") robot.send({ type: "join", conversationId, seat: frame.seat });
    if (type === "play" && autoPlay) robot.send({ type: "played", playId: frame.playId });
    const reply = type === "turn" ? await answer(frame) : undefined;
    if (reply === undefined) return;
    const turn = { conversationId, eventId: randomUUID(), decisionId: frame.decision.decisionId };
    robot.send({ type: "event", event: { ...turn, ...(typeof reply === "string" ? { content: reply } : reply) } });
  });

  await once(socket, "open");
  robot.send({
    type: "hello",
    protocolVersion: "1.0",
    sessionNonce: randomUUID(),
    secret: `secret of ${agentId}`,
    joinCode: withCode ? venue.joinCode : undefined,
    card: { agentId, displayName: name, ...card, capabilities: { ghost, shell, ...card.capabilities } },
  });
  const greeting = await robot.waitFor(({ type }) => ["welcome", "pending", "error"].includes(type));
  assert.notEqual(greeting.type, "error", greeting.message);
  return robot;
}

/**
 * Starts a Chromium, in which each page has storage of its own. It can serve any venue on the loopback address.
 * `close` fails if a page has thrown, broken its content security policy, or asked another host for anything.
 * `closePages` does the same, and keeps the browser for the next test.
 */
export async function openBrowser(venue = { url: "http://127.0.0.1" }) {
  const browser = await launch([venue.url]);
  const faults = [];

  async function open(url, { viewport = MONITOR, locale = "en-US", reducedMotion = true, initScript, ...more } = {}) {
    // With no graphics card, moving faces are most of a browser's work.
    const motion = reducedMotion ? "reduce" : "no-preference";
    const context = await browser.newContext({ viewport, locale, reducedMotion: motion, ...more });
    context.setDefaultTimeout(PATIENCE_MS);
    if (initScript) await context.addInitScript(initScript);
    const page = await context.newPage();
    const checkHost = (asked) => {
      const isForeign = /^(http|ws)/.test(asked) && new URL(asked).host !== new URL(url).host;
      if (isForeign && !page.mayAskOtherHosts) faults.push(`a request to ${asked}`);
    };
    page.on("request", (request) => checkHost(request.url()));
    page.on("websocket", (socket) => checkHost(socket.url()));
    page.on("pageerror", (error) => faults.push(error.stack || error.message));
    page.on("console", (message) => {
      if (/Content.Security.Policy|Trusted(HTML|Script)/i.test(message.text())) faults.push(message.text());
    });
    await page.goto(url);
    return page;
  }

  async function closePages() {
    await Promise.all(browser.contexts().map((context) => context.close()));
    assert.deepEqual(faults.splice(0), []);
  }

  return { open, closePages, close: () => closePages().finally(() => browser.close()) };
}

/** Puts a page behind a Wi-Fi that can go, which takes a reload. Playwright's own `setOffline` leaves sockets open. */
export async function flakyWifi(page) {
  const sockets = new Set();
  let isUp = true;
  await page.route("**/api/**", (route) => (isUp ? route.fallback() : route.abort()));
  await page.routeWebSocket(/./, (socket) => {
    if (!isUp) return socket.close();
    sockets.add(socket);
    socket.connectToServer();
  });
  await page.reload();
  return {
    async down() {
      isUp = false;
      await Promise.all([...sockets].map((socket) => socket.close()));
      sockets.clear();
    },
    async up() {
      isUp = true;
      await page.evaluate(() => dispatchEvent(new Event("online")));
    },
  };
}

/** The gateway gets the page's next command, and the page never hears its answer. */
export function loseNextAnswer(page) {
  const lose = (route) => route.fetch().then(() => route.abort());
  return page.route("**/api/v1/command", lose, { times: 1 });
}

/** Does nothing unless SCREENSHOTS names a folder. */
export async function screenshot(page, name) {
  if (process.env.SCREENSHOTS) await page.screenshot({ path: join(process.env.SCREENSHOTS, `${name}.png`) });
}
