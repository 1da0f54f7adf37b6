import assert from "node:assert/strict";

import NodeSocket from "ws";

/** Moddable's `WebSocket` with a test at the other end. It keeps the ways in which that differs from a browser's. */
export class ScriptedSocket {
  state = "opening";
  sent = [];
  received = [];
  #listeners = { open: [], message: [], close: [], error: [] };

  constructor(url) {
    if (!/^wss?:$/.test(new URL(url).protocol)) throw new URIError("not a WebSocket URL");
    this.url = url;
  }

  addEventListener(type, listener) {
    this.#listeners[type].push(listener);
  }

  send(text) {
    if (this.state === "opening") throw new Error("not open yet");
    if (this.state === "open") this.sent.push(JSON.parse(text));
  }

  /** Does nothing to a socket that is still opening. */
  close() {
    if (this.state === "open") this.state = "closed";
  }

  /** An `error` is the last event: no `close` follows. */
  emit(type, event = {}) {
    if (type !== "message") this.state = type === "open" ? "open" : "closed";
    for (const listener of this.#listeners[type]) listener(event);
  }
}

/** The same, with a real gateway at the other end. */
export class LoopbackSocket extends ScriptedSocket {
  #wire;
  #dead = false;

  constructor(url) {
    super(url);
    assert.equal(new URL(url).hostname, "127.0.0.1");
    this.#wire = new NodeSocket(url);
    this.#wire.on("open", () => this.emit("open"));
    this.#wire.on("error", () => {});
    this.#wire.on("close", (code) => this.emit(code === 1006 ? "error" : "close"));
    this.#wire.on("message", (data) => {
      if (this.#dead) return;
      this.received.push(JSON.parse(data));
      this.emit("message", { data: String(data) });
    });
  }

  send(text) {
    super.send(text);
    if (this.state === "open" && !this.#dead) this.#wire.send(text);
  }

  close() {
    if (this.state === "open") this.#wire.close();
    super.close();
  }

  /** Loses frames both ways, with neither end told. */
  goDead() {
    this.#dead = true;
  }

  cut() {
    this.#wire.terminate();
  }
}
