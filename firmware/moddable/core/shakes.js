/** A peak is this change of acceleration, in m/s² summed over the axes, within `CHANGE_MS`. */
const PEAK_CHANGE = 16;
const CHANGE_MS = 100;
const PEAKS = 3;
const NEAREST_PEAK_MS = 100;
const FURTHEST_PEAK_MS = 1000;

const FOLLOW_MS = 1000;
const RECORD_MS = 2000;
const REST_MS = 3000;
const INTERVAL_MS = 25;
/** Across a longer gap, a line between two samples would be fiction. */
const GAP_MS = 250;
const FEWEST_SAMPLES = 20;
const OLDEST_MS = 5000;

/**
 * @typedef {object} ShakePorts
 * @property {() => number} now
 * @property {After} after
 * @property {() => boolean} gesturing The sensor is in the head, and feels the robot's own nods.
 * @property {(frame: Shake) => void} onShake
 */

/** Makes `shake` frames out of what the sensor feels. */
export class Shakes {
  #ports;
  /** @type {(Vector & {at: number})[]} The last `CHANGE_MS`. */
  #recent = [];
  /** @type {number[]} */
  #times = [];
  /** @type {number[]} In cm/s², one for each time. */
  #sizes = [];
  #peaks = 0;
  #peakAt = -Infinity;
  #busy = false;

  /** @param {ShakePorts} ports */
  constructor(ports) {
    this.#ports = ports;
  }

  /** @param {Vector} acceleration In m/s², with gravity. */
  sample({ x, y, z }) {
    const at = this.#ports.now();
    this.#record(at, 100 * Math.hypot(x, y, z));

    const recent = this.#recent;
    recent.push({ at, x, y, z });
    while (recent.length > 1 && at - recent[1].at >= CHANGE_MS) recent.shift();
    const change = Math.abs(x - recent[0].x) + Math.abs(y - recent[0].y) + Math.abs(z - recent[0].z);

    if (this.#busy || this.#ports.gesturing()) this.#peaks = 0;
    else if (change >= PEAK_CHANGE) this.#peak(at);
  }

  /** For a firmware that keeps its samples to itself, and only says that it was shaken. */
  recognised() {
    if (this.#busy || this.#ports.gesturing()) return;
    this.#report({ type: "shake", ageMs: 0 });
  }

  /** @param {number} at */
  #peak(at) {
    const sinceMs = at - this.#peakAt;
    if (sinceMs <= NEAREST_PEAK_MS) return;
    this.#peaks = sinceMs <= FURTHEST_PEAK_MS ? this.#peaks + 1 : 1;
    this.#peakAt = at;
    if (this.#peaks < PEAKS) return;
    this.#busy = true;
    this.#ports.after(FOLLOW_MS, () => this.#report(this.#frame()));
  }

  /**
   * @param {number} at
   * @param {number} size
   */
  #record(at, size) {
    if (at - this.#times[this.#times.length - 1] > GAP_MS) [this.#times, this.#sizes, this.#recent] = [[], [], []];
    this.#times.push(at);
    this.#sizes.push(size);
    while (at - this.#times[1] >= RECORD_MS) {
      this.#times.shift();
      this.#sizes.shift();
    }
  }

  /** @returns {Shake} */
  #frame() {
    const samples = evenly(this.#times, this.#sizes);
    const now = this.#ports.now();
    if (samples.length < FEWEST_SAMPLES) return { type: "shake", ageMs: Math.round(now - this.#peakAt) };
    const ageMs = Math.round(now - this.#times[this.#times.length - 1]);
    return { type: "shake", ageMs, intervalMs: INTERVAL_MS, samples };
  }

  /** @param {Shake} frame */
  #report(frame) {
    this.#busy = true;
    this.#ports.after(REST_MS, () => (this.#busy = false));
    if (frame.ageMs <= OLDEST_MS) this.#ports.onShake(frame);
  }
}

/**
 * Timers jitter, so this reads the curve at even steps, back from its last sample.
 * @param {number[]} times
 * @param {number[]} sizes
 */
function evenly(times, sizes) {
  const samples = [];
  const end = times[times.length - 1];
  let before = times.length - 1;
  for (let at = end; at >= times[0] && at > end - RECORD_MS; at -= INTERVAL_MS) {
    while (times[before] > at) before--;
    let size = sizes[before];
    if (times[before] < at) {
      size += ((sizes[before + 1] - size) * (at - times[before])) / (times[before + 1] - times[before]);
    }
    samples.push(Math.min(Math.round(size), 65_535));
  }
  return samples.reverse();
}
