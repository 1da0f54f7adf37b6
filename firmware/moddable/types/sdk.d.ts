// What the MOD uses of the Moddable SDK to listen and to sign. A host may lack any of it.

interface ArrayBufferConstructor {
  fromString(text: string): ArrayBuffer;
}

interface ArrayBuffer {
  concat(other: ArrayBuffer): ArrayBuffer;
}

interface StringConstructor {
  fromArrayBuffer(bytes: ArrayBuffer): string;
}

type HttpRequest = { method: string; path: string; headers: Map<string, string> };
type HttpResponse = { status: number; headers: Map<string, string | number> };

interface HttpRoute {
  onResponse?(this: HttpConnection, response: HttpResponse): void;
  onWritable?(this: HttpConnection, count: number): void;
  onDone?(this: HttpConnection): void;
}

interface HttpConnection {
  route: HttpRoute;
  accept(handlers: { onRequest(request: HttpRequest): void }): void;
  respond(response: HttpResponse): void;
  write(bytes: ArrayBuffer): void;
  detach(): unknown;
  close(): void;
}

/** Up to SDK 8. */
type HttpServer = new (options: { io: unknown; port: number; onConnect(connection: HttpConnection): void }) => unknown;
/** After it. */
type RoutingServer = new (options: { port: number; onRoute(request: HttpRequest): HttpRoute }) => unknown;

interface WebSocketClient {
  close: number;
  new (options: {
    attach: unknown;
    onReadable(count: number, piece: { more: boolean; binary: boolean }): void;
    onWritable(count: number): void;
    onControl(opcode: number): void;
    onClose(): void;
    onError(): void;
  }): {
    read(count: number): ArrayBuffer;
    /** Returns how much more may be written. */
    write(bytes: ArrayBuffer, options: { opcode?: number; binary?: boolean; more?: boolean }): number;
    close(): void;
  };
}

interface Curve {
  n: bigint;
  /** The public point of a private key: the byte 4, then x and y. */
  dh(key: ArrayBufferLike): ArrayBuffer;
}

/** The default export of each module that is imported only where it is needed. */
interface OptionalModules {
  crypt: { Digest: new (name: string) => { write(bytes: Uint8Array): void; close(): ArrayBuffer } };
  curve: new (name: string) => Curve;
  ecdsa: new (key: bigint, curve: Curve) => { k?: bigint; sign(hash: ArrayBuffer): ArrayBuffer };
  rng: { get(bytes: number): ArrayBuffer };
  net: { get(what: "IP"): string | undefined };
  "embedded:io/socket/listener": unknown;
  "embedded:network/http/server": HttpServer;
  "embedded:network/http/server/options/websocket": HttpRoute;
  "embedded:network/http/server/route/ws/handshake": HttpRoute;
  "embedded:network/websocket/client": WebSocketClient;
  "core/ghost": typeof import("../core/ghost.js").default;
  "robot/bluetooth": typeof import("../robot/bluetooth.js").default;
  "robot/listening": typeof import("../robot/listening.js").default;
  "robot/sensor": typeof import("../robot/sensor.js").default;
  "robot/signing": typeof import("../robot/signing.js").default;
}

declare module "network-power" {
  export function acquireLowLatency(): unknown;
}

declare module "time" {
  export default class Time {
    static readonly ticks: number;
  }
}
