// Some of Element's libraries expect these.

export { Buffer } from "buffer";
export { default as process } from "process/browser.js";
