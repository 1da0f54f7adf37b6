import { createHmac } from "node:crypto";

import { booted, ME } from "./script.js";

export const DIAL_CODE = "abcdefgh2345";

export function proofOf({ nonce }, code = DIAL_CODE) {
  return { type: "proof", mac: createHmac("sha256", code).update(`stackchan-dial ${nonce}`).digest("hex") };
}

/** A listening robot whose diallers and clock the test plays. */
export function listening({ settings, ...options } = {}) {
  return booted({ settings: { listen: true, dialCode: DIAL_CODE, ...settings }, ...options });
}

/** Opens a socket, and reads the challenge. */
export async function dialled(robot) {
  const wire = robot.web.dial();
  await robot.clock.advance(0);
  return wire;
}

export async function answered(robot, code) {
  const wire = await dialled(robot);
  await say(robot, wire, proofOf(wire.frames[0], code));
  return wire;
}

export async function hosted(robot) {
  const wire = await answered(robot);
  await say(robot, wire, { type: "welcome", you: ME });
  return wire;
}

export async function say(robot, wire, ...frames) {
  for (const frame of frames) wire.send(frame);
  await robot.clock.advance(0);
}

export const types = (wire) => wire.frames.map(({ type }) => type);
