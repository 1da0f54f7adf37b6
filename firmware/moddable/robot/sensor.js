import { Shakes } from "../core/shakes.js";
import { share } from "./handlers.js";
import { after, attempt, now } from "./system.js";

const POLL_MS = 25;
const GRAVITY = 9.80665;
/** Over some seconds a robot feels about 1 in g, and about 10 in m/s². */
const MOST_G = 4;
const MEAN_SAMPLES = 400;

/**
 * Listens to the motion sensor in the best way that this firmware offers.
 * @param {Imu} imu
 * @param {() => boolean} gesturing
 * @param {(frame: Shake) => void} onShake
 */
export default function feel(imu, gesturing, onShake) {
  const listener = new Shakes({ now, after, gesturing, onShake });
  const onSample = inMetres((acceleration) => listener.sample(acceleration));
  if (imu.subscribeSamples) {
    imu.subscribeSamples((sample) => attempt(() => onSample(sample)));
  } else if (imu.sample) {
    (function poll() {
      after(POLL_MS, poll);
      try {
        onSample(imu.sample());
      } catch {
        // The bus is shared with the camera, so reads fail now and then, and too often to log.
      }
    })();
  } else {
    /** @type {Pick<Imu, "onEvent">} */
    const recogniser = imu;
    share(recogniser, "onEvent", ({ motion }) => motion === "shake" && listener.recognised());
    imu.start?.();
  }
}

/**
 * The Core2's driver counts in g and the CoreS3's in m/s², and neither says so.
 * @param {(acceleration: Vector) => void} listener
 * @returns {(sample: ImuSample | undefined) => void}
 */
function inMetres(listener) {
  let [mean, count] = [0, 0];
  return (sample) => {
    if (!sample?.accelerometer) return;
    const { x, y, z } = sample.accelerometer;
    const size = Math.hypot(x, y, z);
    // A sensor that is still starting reads zero.
    if (!size) return;
    count = Math.min(count + 1, MEAN_SAMPLES);
    mean += (size - mean) / count;
    const scale = mean < MOST_G ? GRAVITY : 1;
    listener({ x: scale * x, y: scale * y, z: scale * z });
  };
}
