// Keeps logging off stdout, which carries the answers. Import it first: the SDK and its wasm log to the global console.

import { Console } from "node:console";
import { Writable } from "node:stream";

const nowhere = new Writable({ write: (_chunk, _encoding, done) => done() });
globalThis.console = new Console(process.env.CLIENT_LOG ? process.stderr : nowhere);

// The SDK is written for browsers, where a failure in its background work is logged and ends nothing.
process.on("unhandledRejection", (reason) => console.error("Unhandled rejection:", reason));
