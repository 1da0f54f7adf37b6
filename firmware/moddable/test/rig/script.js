import { StillClock } from "./clocks.js";
import { Robot } from "./robot.js";
import { ScriptedSocket } from "./sockets.js";

export const ME = { id: "midori", name: "みどり", kind: "agent" };

/** A robot whose gateway and clock the test plays. Its first socket has not opened yet. */
export async function booted({ settings, ...options } = {}) {
  const robot = await Robot.boot({
    firmware: "2.x",
    clock: new StillClock(),
    Socket: ScriptedSocket,
    settings: { agentId: ME.id, gateway: "127.0.0.1", language: "en", ...settings },
    ...options,
  });
  await robot.clock.advance(0);
  return robot;
}

export async function welcomed(options) {
  const robot = await booted(options);
  await welcome(robot);
  return robot;
}

export async function welcome(robot) {
  robot.socket.emit("open");
  await tell(robot, { type: "welcome", you: ME });
}

export async function reconnect(robot, awayMs = 1000) {
  robot.socket.emit("error");
  await robot.clock.advance(awayMs);
  await welcome(robot);
}

/** Sends frames, and lets the robot do all that takes no time. */
export async function tell(robot, ...frames) {
  for (const frame of frames) robot.socket.emit("message", { data: JSON.stringify(frame) });
  await robot.clock.advance(0);
}
