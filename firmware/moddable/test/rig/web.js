import assert from "node:assert/strict";

/** Less than a page or a `hello`, so that both go in pieces. */
const WINDOW_BYTES = 200;
/** No multiple of four, which SDK 8 unmasks wrongly unless it is read with care. */
const SEGMENT_BYTES = 61;
const MASK = [0x12, 0x34, 0x56, 0x78];

const HANDSHAKE = {
  onResponse(response) {
    this.respond({ ...response, status: 101 });
  },
};

/** Both generations of Moddable's HTTP server, and its WebSocket client, with a test at the other end. */
export class Web {
  port;
  #connect;
  #wires = [];

  /** All that the robot has sent to diallers. */
  get frames() {
    return this.#wires.flatMap((wire) => wire.frames);
  }

  /** What SDK 8 and earlier have. */
  get oldModules() {
    const web = this;
    const Listener = class {};
    class Server {
      constructor({ io, port, onConnect }) {
        assert.equal(io, Listener);
        web.#bind(port, onConnect);
      }
    }
    return {
      "embedded:io/socket/listener": Listener,
      "embedded:network/http/server": Server,
      "embedded:network/http/server/options/websocket": HANDSHAKE,
      "embedded:network/websocket/client": Client,
    };
  }

  get newModules() {
    return {
      "embedded:network/http/server/route/ws/handshake": HANDSHAKE,
      "embedded:network/websocket/client": Client,
    };
  }

  /** `device.network.http.server`. */
  get provider() {
    const web = this;
    class Server {
      constructor({ socket, port, onRoute }) {
        assert(socket);
        web.#bind(port, (connection) =>
          connection.accept({ onRequest: (request) => (connection.route = onRoute(request)) }),
        );
      }
    }
    return { io: Server, socket: {} };
  }

  /** A connection that has sent nothing yet. */
  connect() {
    const connection = new Connection();
    this.#connect(connection);
    return connection;
  }

  request(path, { method = "GET", headers = {} } = {}) {
    const response = this.connect().request({ method, path, headers: new Map(Object.entries(headers)) });
    if (response.wire) this.#wires.push(response.wire);
    return response;
  }

  dial() {
    return this.request("/conversation", { headers: { upgrade: "WebSocket" } }).wire;
  }

  #bind(port, connect) {
    if (this.#connect) throw new Error("the port is taken");
    [this.port, this.#connect] = [port, connect];
  }
}

class Connection {
  closed = false;
  route;
  #handlers;
  #response;
  #body = Buffer.alloc(0);
  #wire;

  accept(handlers) {
    this.#handlers = handlers;
  }

  respond(response) {
    this.#response = response;
  }

  write(bytes) {
    assert(bytes.byteLength <= WINDOW_BYTES, "would block");
    this.#body = Buffer.concat([this.#body, Buffer.from(bytes)]);
  }

  detach() {
    return (this.#wire = new Wire());
  }

  close() {
    this.closed = true;
  }

  request(request) {
    this.#handlers.onRequest.call(this, request);
    this.route.onResponse.call(this, { status: 200, headers: new Map() });
    const { status, headers } = this.#response;
    for (let left; (left = headers.get("content-length") - this.#body.length) > 0;) {
      const before = this.#body.length;
      this.route.onWritable.call(this, Math.min(left, WINDOW_BYTES));
      assert(this.#body.length > before, "the response stalled");
    }
    this.route.onDone?.call(this);
    this.close();
    return { status, headers: Object.fromEntries(headers), body: String(this.#body), wire: this.#wire };
  }
}

/** The dialler's end of a WebSocket. */
class Wire {
  /** The frames that the robot has sent. */
  frames = [];
  /** Then "closing" after the robot's close frame, and "closed" when it has let go of the socket. */
  state = "open";
  onText = () => {};
  onState = () => {};
  client;

  send(frame, { binary = false } = {}) {
    this.client.deliver(Buffer.from(typeof frame === "string" ? frame : JSON.stringify(frame)), binary);
  }

  hangUp() {
    this.client.tell("onControl", Client.close);
  }

  cut() {
    this.client.tell("onError");
  }
}

/** `embedded:network/websocket/client`, attached to a connection. */
class Client {
  static close = 8;
  #options;
  #wire;
  #writable = 0;
  #written = [];
  #unread;
  #maskAt = 0;

  constructor(options) {
    [this.#options, this.#wire] = [options, options.attach];
    this.#wire.client = this;
    this.#drain();
  }

  read(count) {
    const bytes = Uint8Array.from(this.#unread.splice(0, count), (byte, at) => byte ^ MASK[(this.#maskAt + at) % 4]);
    if (this.#unread.length) this.#maskAt += count;
    return bytes.buffer;
  }

  write(bytes, { opcode, binary = true, more }) {
    assert(this.#wire.state === "open" && bytes.byteLength + 4 <= this.#writable, "cannot write");
    this.#writable -= bytes.byteLength + 4;
    this.#drain();
    if (opcode === Client.close) {
      this.#become("closing");
    } else {
      assert(!binary);
      this.#written.push(Buffer.from(bytes));
      if (!more) this.#finish(String(Buffer.concat(this.#written.splice(0))));
    }
    return this.#writable;
  }

  close() {
    this.#become("closed");
  }

  deliver(bytes, binary) {
    const masked = [...bytes].map((byte, at) => byte ^ MASK[at % 4]);
    this.#maskAt = 0;
    do {
      this.#unread = masked.splice(0, SEGMENT_BYTES);
      this.tell("onReadable", this.#unread.length, { more: masked.length > 0, binary });
    } while (masked.length && !this.#unread.length);
  }

  tell(callback, ...args) {
    if (this.#wire.state !== "closed") this.#options[callback].apply(this, args);
  }

  #finish(text) {
    this.#wire.frames.push(JSON.parse(text));
    this.#wire.onText(text);
  }

  #become(state) {
    this.#wire.state = state;
    this.#wire.onState(state);
  }

  #drain() {
    queueMicrotask(() => this.tell("onWritable", (this.#writable = WINDOW_BYTES)));
  }
}
