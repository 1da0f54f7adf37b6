import { once } from "node:events";
import { createServer } from "node:http";

import { WebSocketServer } from "ws";

import { RealClock } from "./clocks.js";
import { Robot } from "./robot.js";
import { SAMPLE_MS, Sensor, SHAKING } from "./sensor.js";
import { ScriptedSocket } from "./sockets.js";
import { until } from "./until.js";

/**
 * Runs the MOD as a robot that waits to be dialled, at a free port of 127.0.0.1.
 * Node needs `--experimental-vm-modules`.
 *
 * @param {object} options
 * @param {string} options.agentId
 * @param {string} [options.displayName]
 * @param {string} options.dialCode
 * @param {Function} [options.think] Its ghost. Without one it is only a shell.
 * @param {(text: string) => unknown} [options.say] Each sentence lasts until this has resolved.
 * @param {object} [options.settings] Further settings of the MOD.
 * @param {string} [options.firmware]
 */
export async function startListeningRobot({ think, say, settings, firmware = "2.x", ...identity }) {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address();
  const sockets = new WebSocketServer({ noServer: true });
  const clock = new RealClock();
  const sensor = new Sensor(clock);
  const playing = new Set();

  async function stop() {
    clock.stop();
    for (const resolve of playing) resolve();
    for (const socket of sockets.clients) socket.terminate();
    server.closeAllConnections();
    await new Promise((resolve) => server.close(resolve));
  }

  /**
   * Moves the sensor, in real time, and resolves when that is over. After a shake the MOD rests for 3 s.
   * @param {number[]} samples Magnitudes in cm/s², 25 ms apart.
   */
  function shake(samples = SHAKING) {
    sensor.play(samples);
    return new Promise((resolve) => {
      playing.add(resolve);
      clock.set(resolve, samples.length * SAMPLE_MS);
    });
  }

  try {
    const robot = await Robot.boot({
      firmware,
      clock,
      Socket: ScriptedSocket,
      think,
      ...(firmware === "0.x" ? { IMU: sensor.driver("m/s²") } : { imu: sensor.subscribable() }),
      settings: { ...identity, listen: true, port, language: "en", shake: true, ...settings },
    });
    robot.voice = async (text) => (await say?.(text), { success: true });
    await until("the MOD to listen", () => {
      if (robot.balloon?.includes("dialCode")) throw new Error(robot.balloon);
      return robot.web.port;
    });

    server.on("request", (request, response) => {
      const { status, headers, body } = robot.web.request(request.url, request);
      response.writeHead(status, headers).end(body);
    });
    server.on("upgrade", (request, stream, head) => {
      sockets.handleUpgrade(request, stream, head, (socket) =>
        join(socket, robot.web.request(request.url, request).wire),
      );
    });
    return { port, said: robot.said, shake, stop, robot };
  } catch (error) {
    await stop();
    throw error;
  }
}

/** Joins a real socket to the one that the MOD sees. */
function join(socket, wire) {
  socket.on("error", () => {});
  if (!wire) return socket.terminate();
  wire.onText = (text) => socket.send(text);
  wire.onState = (state) => (state === "closing" ? socket.close(1000) : socket.terminate());
  socket.on("message", (data, binary) => wire.send(String(data), { binary }));
  socket.on("close", (code) => (code === 1006 ? wire.cut() : wire.hangUp()));
}
