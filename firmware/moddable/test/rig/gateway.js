import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { promisify } from "node:util";

import { RealClock } from "./clocks.js";
import { Robot } from "./robot.js";
import { LoopbackSocket } from "./sockets.js";
import { until } from "./until.js";

export const JOIN_CODE = "open-sesame";

if (!process.env.STACKCHAN_BRIDGE) {
  throw new Error("set STACKCHAN_BRIDGE to the gateway's binary, such as target/debug/stackchan-bridge");
}
// npm runs its scripts in the package's folder, and INIT_CWD is where it was called.
const BINARY = resolve(process.env.INIT_CWD ?? ".", process.env.STACKCHAN_BRIDGE);
// A developer's own settings may name a real homeserver.
const ENV = Object.fromEntries(Object.entries(process.env).filter(([name]) => !name.startsWith("STACKCHAN_")));

/** A real gateway on loopback, which ends with the test, as do its robots. */
export class Gateway {
  port = 0;
  #dir = mkdtempSync(join(tmpdir(), "moddable-"));
  #process;
  #robots = [];

  /** With no `robotTurns`, ghosts only answer people. */
  static async start(test, { robotTurns = 0 } = {}) {
    const gateway = new Gateway();
    test.after(() => gateway.#end());
    const charter = { band: "lobby", language: "en", limits: { robot_turns: robotTurns, pause_ms: 0 } };
    writeFileSync(join(gateway.#dir, "lobby.yml"), JSON.stringify(charter));
    await gateway.serve();
    return gateway;
  }

  async serve() {
    const args = ["serve", "--no-mdns", "--listen", `127.0.0.1:${this.port}`, "--join-code", JOIN_CODE];
    const files = ["--dir", this.#dir, "--charter", join(this.#dir, "lobby.yml")];
    const child = (this.#process = spawn(BINARY, [...args, ...files], { env: ENV }));
    let output = "";
    for (const stream of [child.stdout, child.stderr]) stream.on("data", (data) => (output += data));
    await once(child, "spawn");
    const [, port] = await until("the gateway's address", () => {
      if (child.exitCode !== null) throw new Error(`the gateway stopped:\n${output}`);
      return /ws:\/\/127\.0\.0\.1:(\d+)\//.exec(output);
    });
    this.port = Number(port);
  }

  async stop(signal) {
    if (this.#process?.kill(signal)) await once(this.#process, "exit");
  }

  async run(...args) {
    const { stdout } = await promisify(execFile)(BINARY, [...args, "--dir", this.#dir], { env: ENV });
    return stdout;
  }

  async events() {
    const lines = (await this.run("log", "--json")).split("\n").filter(Boolean);
    return lines.map((line) => JSON.parse(line));
  }

  /** The text of each event in the record. */
  async lines() {
    return (await this.events()).map(({ content }) => content).filter((content) => typeof content === "string");
  }

  async boot({ settings, ...options }) {
    const defaults = { agentId: "midori", gateway: `127.0.0.1:${this.port}`, joinCode: JOIN_CODE, language: "en" };
    const clock = new RealClock();
    const robot = await Robot.boot({
      clock,
      Socket: LoopbackSocket,
      settings: { ...defaults, ...settings },
      ...options,
    });
    this.#robots.push(robot);
    return robot;
  }

  async joined(options) {
    const robot = await this.boot(options);
    await until("the robot to join", () => robot.received("joined").length);
    return robot;
  }

  switchOff(robot) {
    robot.clock.stop();
    robot.socket?.cut();
  }

  async #end() {
    for (const robot of this.#robots) this.switchOff(robot);
    await this.stop("SIGKILL");
    rmSync(this.#dir, { recursive: true });
  }
}
