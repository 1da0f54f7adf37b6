import assert from "node:assert/strict";
import { setImmediate as settle } from "node:timers/promises";

/** Moddable's `Timer`, in time that passes only when a test says so. */
export class StillClock {
  now = 0;
  #timers = new Set();

  set(callback, ms) {
    const timer = { callback, due: this.now + ms };
    this.#timers.add(timer);
    return timer;
  }

  clear(timer) {
    assert(this.#timers.delete(timer), "cleared a timer that was not running");
  }

  async advance(ms) {
    const end = this.now + ms;
    for (;;) {
      await settle();
      const [next] = [...this.#timers].sort((a, b) => a.due - b.due);
      if (!next || next.due > end) break;
      this.#timers.delete(next);
      this.now = next.due;
      next.callback();
    }
    this.now = end;
  }
}

/** Moddable's `Timer`, in real time. */
export class RealClock {
  #timers = new Set();
  #stopped = false;

  get now() {
    return Math.floor(performance.now());
  }

  set(callback, ms) {
    const timer = { callback, ms };
    if (!this.#stopped) timer.handle = setTimeout(() => this.#fire(timer), ms);
    this.#timers.add(timer);
    return timer;
  }

  clear(timer) {
    clearTimeout(timer.handle);
    this.#timers.delete(timer);
  }

  /** Ends a wait of exactly `ms` now. */
  skip(ms) {
    const timer = [...this.#timers].find((timer) => timer.ms === ms);
    assert(timer, `nothing waits for ${ms} ms`);
    this.#fire(timer);
  }

  stop() {
    this.#stopped = true;
    for (const timer of this.#timers) this.clear(timer);
  }

  #fire(timer) {
    this.clear(timer);
    timer.callback();
  }
}
