const GRAVITY = 981;
export const SAMPLE_MS = 25;

/** Two seconds of a hand's shaking, in cm/s². It swells and drifts, so no part of it is like another. */
export const SHAKING = Array.from({ length: 80 }, (_, step) => {
  const seconds = (step * SAMPLE_MS) / 1000;
  return Math.round(
    2000 + (1500 + 400 * Math.sin(5 * seconds)) * Math.sin(2 * Math.PI * (3.5 + 0.4 * seconds) * seconds),
  );
});

/** A motion sensor, in each of the forms that firmwares give it. */
export class Sensor {
  /** Makes each read fail. */
  failing = false;
  #clock;
  #samples = [];
  #since = 0;

  constructor(clock) {
    this.#clock = clock;
  }

  /** From now on it feels these magnitudes, `SAMPLE_MS` apart, and then only gravity. */
  play(samples) {
    [this.#samples, this.#since] = [samples, this.#clock.now];
  }

  /** `device.sensor.IMU`. A Core2's counts in g, and a CoreS3's in m/s². */
  driver(unit) {
    const sample = () => this.#read(unit === "g" ? GRAVITY : 100);
    return class {
      sample = sample;
    };
  }

  /** `context.input.imu`, where it has `subscribeSamples`. */
  subscribable(nextDelayMs = () => SAMPLE_MS) {
    const subscribeSamples = (listener) => {
      const tick = () => {
        this.#clock.set(tick, nextDelayMs());
        listener(this.failing ? undefined : this.#read(100));
      };
      this.#clock.set(tick, SAMPLE_MS);
    };
    return { subscribeSamples };
  }

  #read(perUnit) {
    if (this.failing) throw new Error("the bus is busy");
    const steps = (this.#clock.now - this.#since) / SAMPLE_MS;
    const [before = GRAVITY, next = GRAVITY] = this.#samples.slice(Math.floor(steps));
    const size = (before + (next - before) * (steps % 1)) / perUnit;
    return { accelerometer: { x: 0.6 * size, y: 0.8 * size, z: 0 } };
  }
}
