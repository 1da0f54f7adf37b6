import Modules from "modules";

import { after, attempt, log } from "./system.js";

/** Time for the last frames to leave. */
const LINGER_MS = 500;
/** The SDK's count of writable bytes does not always leave room for a frame's header. */
const HEADER_BYTES = 4;
const NORMAL_CLOSURE = [0x03, 0xe8];

/**
 * A WebSocket that a dialler opened. The SDK's `WebSocket` class would do for a friend, but it gathers a message of any
 * size, and keeps a closed socket until the other end agrees. So this uses the client beneath that class.
 * No method throws, and nothing is read after `close`.
 * @implements {Socket}
 */
export class AttachedSocket {
  #client;
  #handlers;
  #open = true;
  #writable = 0;
  /** @type {{data: ArrayBuffer, opcode?: number}[]} */
  #outbox = [];
  #message = new ArrayBuffer(0);

  /**
   * @param {unknown} connection From the HTTP server's `detach`.
   * @param {Parameters<Attach>[0]} handlers
   */
  constructor(connection, handlers) {
    const Client = Modules.importNow("embedded:network/websocket/client");
    this.#handlers = handlers;
    this.#client = new Client({
      attach: connection,
      onReadable: (count, { more, binary }) => this.#guard(() => this.#read(count, more, binary)),
      onWritable: (count) => {
        this.#writable = count;
        this.#flush();
      },
      onControl: (opcode) => opcode === Client.close && this.#lost(),
      onClose: () => this.#lost(),
      onError: () => this.#lost(),
    });
  }

  /** @param {string} text */
  send(text) {
    if (!this.#open) return;
    this.#outbox.push({ data: ArrayBuffer.fromString(text) });
    this.#flush();
  }

  close() {
    if (!this.#open) return;
    this.#outbox.push({ data: Uint8Array.from(NORMAL_CLOSURE).buffer, opcode: 8 });
    this.#shut();
    this.#flush();
  }

  /**
   * @param {number} count
   * @param {boolean} more
   * @param {boolean} binary
   */
  #read(count, more, binary) {
    if (!this.#open) return void (count && this.#client.read(count));
    if (this.#message.byteLength + count > this.#handlers.mostBytes()) return this.#lost();
    // SDK 8 loses its place in the mask if a piece of a frame ends with a read that is no multiple of four.
    for (const size of [count % 4, count - (count % 4)]) {
      if (size) this.#message = this.#message.concat(this.#client.read(size));
    }
    if (more) return;
    const message = this.#message;
    this.#message = new ArrayBuffer(0);
    if (!binary) this.#handlers.onText(String.fromArrayBuffer(message));
  }

  #flush() {
    this.#guard(() => {
      while (this.#outbox.length) {
        const { data, opcode } = this.#outbox[0];
        const room = this.#writable - HEADER_BYTES;
        const more = data.byteLength > room;
        if (room <= 0 || (more && opcode)) return;
        if (more) this.#outbox[0].data = data.slice(room);
        else this.#outbox.shift();
        this.#writable = this.#client.write(data.slice(0, room), opcode ? { opcode } : { binary: false, more });
      }
    });
  }

  /** @param {() => void} action */
  #guard(action) {
    try {
      action();
    } catch (error) {
      log(`dropped a dialler after ${error}`);
      this.#lost();
    }
  }

  #lost() {
    this.#outbox = [];
    if (!this.#open) return;
    this.#shut();
    // Later, since this may be inside the owner's own `send`.
    after(0, () => attempt(() => this.#handlers.onClose()));
  }

  #shut() {
    this.#open = false;
    this.#message = new ArrayBuffer(0);
    after(LINGER_MS, () => attempt(() => this.#client.close()));
  }
}
