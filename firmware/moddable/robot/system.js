import Time from "time";
import Timer from "timer";
import WebSocket from "WebSocket";

/** @type {Log} */
export const log = (message) => trace(`[talk] ${message}\n`);

/** @type {After} */
export const after = (ms, callback) => {
  /** @type {Timer | undefined} */
  let timer = Timer.set(() => {
    timer = undefined;
    callback();
  }, ms);
  return () => {
    if (timer) Timer.clear(timer);
    timer = undefined;
  };
};

let [lastTicks, elapsedMs] = [0, 0];

/** In ms. `Time.ticks` has 32 bits, and wraps. */
export function now() {
  const { ticks } = Time;
  elapsedMs += (ticks - lastTicks) >>> 0;
  lastTicks = ticks;
  return elapsedMs;
}

/**
 * On an ESP32, `Math.random` reads the hardware generator.
 * @param {string} letters
 * @param {number} length
 */
export function random(letters, length) {
  return Array.from({ length }, () => letters[Math.floor(letters.length * Math.random())]).join("");
}

/** @param {number} digits */
export const randomHex = (digits) => random("0123456789abcdef", digits);

/** @type {Dial} */
export const dial = (url, { onOpen, onText, onClose }) => {
  const socket = new WebSocket(url);
  socket.addEventListener("open", onOpen);
  socket.addEventListener("message", ({ data }) => typeof data === "string" && onText(data));
  socket.addEventListener("close", onClose);
  // Unlike a browser, Moddable sends no `close` after an `error`.
  socket.addEventListener("error", onClose);
  return socket;
};

/**
 * Runs what the talk can do without. An uncaught exception or rejection would restart the robot.
 * @param {() => unknown} action
 */
export async function attempt(action) {
  try {
    await action();
  } catch (error) {
    log(`carried on after ${error}`);
  }
}
