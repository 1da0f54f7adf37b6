import { after, attempt } from "./system.js";

const TURN_MS = 500;
const SWING_MS = 250;
const FURTHEST_DEGREES = 45;

/**
 * Degrees to the left and upward, from where the head has turned.
 * A nod lifts and drops, because level is as low as the M5 kit's head goes.
 * @type {Record<"look" | "nod" | "shake", {left?: number, up?: number}[]>}
 */
const SWINGS = {
  look: [],
  nod: [{ up: 15 }, {}],
  shake: [{ left: 15 }, { left: -15 }, {}],
};

/** Makes gestures out of poses. A new one takes over from the last. */
export class Head {
  #motion;
  #yaw = 0;
  #moving = false;
  #stopTimer = () => {};

  /** @param {Motion} motion */
  constructor(motion) {
    this.#motion = motion;
  }

  get moving() {
    return this.#moving;
  }

  /**
   * @param {keyof typeof SWINGS} gesture
   * @param {number} yawDegrees
   */
  move(gesture, yawDegrees) {
    const yaw = Math.max(-FURTHEST_DEGREES, Math.min(yawDegrees, FURTHEST_DEGREES));
    const swings = SWINGS[gesture].map(({ left = 0, up = 0 }) => ({ yaw: yaw + left, up, ms: SWING_MS }));
    this.#yaw = yaw;
    this.#moving = true;
    this.#stopTimer();
    this.#step([{ yaw, up: 0, ms: TURN_MS }, ...swings]);
  }

  /** Lets a gesture toward the front run on, so that the robot can nod as it speaks. */
  faceFront() {
    if (this.#yaw !== 0) this.move("look", 0);
  }

  /** @param {{yaw: number, up: number, ms: number}[]} steps */
  #step([step, ...rest]) {
    if (!step) {
      // Servos that hold a pose hum and grow warm.
      this.#stopTimer = after(SWING_MS, () => {
        this.#moving = false;
        attempt(() => this.#motion.setTorque(false));
      });
      return;
    }
    const rotation = { y: radians(step.yaw), p: radians(0 - step.up), r: 0 };
    attempt(async () => {
      await this.#motion.setTorque(true);
      await this.#motion.setPose({ rotation }, step.ms / 1000);
    });
    this.#stopTimer = after(step.ms, () => this.#step(rest));
  }
}

/** @param {number} degrees */
function radians(degrees) {
  return (degrees * Math.PI) / 180;
}
