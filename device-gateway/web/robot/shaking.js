// Tells a shake from a bump, and makes its frame from the motion sensor's readings.

/** @typedef {{ageMs: number, intervalMs: number, samples: number[]}} Shake */
/** @typedef {{at: number, vector: number[]}} Reading In milliseconds, and in m/s² with gravity. */

const INTERVAL_MS = 25;
const TRACE_MS = 2000;
/** A peak is a change of this much, over all axes together, within `PEAK_MS`. */
const PEAK = 16;
const PEAK_MS = 100;
const PEAKS = 3;
const PEAKS_APART_MS = 1000;
const AFTER_PEAKS_MS = 1000;
const REST_MS = 3000;

export class ShakeDetector {
  /** @type {Reading[]} */
  #readings = [];
  #peaks = 0;
  #lastPeakAt = -Infinity;
  #sendAt = Infinity;
  #restsUntil = 0;

  /**
   * @param {Reading} reading
   * @returns {Shake | null}
   */
  feel(reading) {
    const { at } = reading;
    this.#readings = [...this.#readings.filter((earlier) => earlier.at >= at - TRACE_MS - PEAK_MS), reading];
    if (at >= this.#sendAt) {
      this.#sendAt = Infinity;
      this.#peaks = 0;
      this.#restsUntil = at + REST_MS;
      return { ageMs: 0, intervalMs: INTERVAL_MS, samples: this.#samplesUpTo(at) };
    }
    if (this.#sendAt === Infinity && at >= this.#restsUntil && this.#isAPeak(reading)) {
      this.#peaks = at - this.#lastPeakAt <= PEAKS_APART_MS ? this.#peaks + 1 : 1;
      this.#lastPeakAt = at;
      if (this.#peaks === PEAKS) this.#sendAt = at + AFTER_PEAKS_MS;
    }
    return null;
  }

  /** @param {Reading} reading */
  #isAPeak({ at, vector }) {
    const before = this.#readings.findLast((earlier) => earlier.at <= at - PEAK_MS);
    const change = before?.vector.reduce((sum, part, axis) => sum + Math.abs(part - vector[axis]), 0) ?? 0;
    return change >= PEAK && at - this.#lastPeakAt >= PEAK_MS;
  }

  /**
   * A browser's readings come unevenly, and the frame's are evenly spaced.
   * @param {number} end
   */
  #samplesUpTo(end) {
    const samples = [];
    for (let time = end; time > end - TRACE_MS && time > this.#readings[0].at; time -= INTERVAL_MS) {
      const next = this.#readings.findIndex(({ at }) => at >= time);
      const [before, after] = this.#readings.slice(next - 1, next + 1);
      const onward = (time - before.at) / (after.at - before.at);
      const size = Math.hypot(...before.vector) * (1 - onward) + Math.hypot(...after.vector) * onward;
      samples.unshift(Math.min(65535, Math.round(100 * size)));
    }
    return samples;
  }
}
