import assert from "node:assert/strict";

import { CRYPT } from "./crypt.js";
import { Lan } from "./lan.js";
import { loadMod, MANIFEST } from "./load.js";
import { Web } from "./web.js";

/** 1.x has the hook of 2.x and the mDNS of 0.x. */
export const FIRMWARES = ["0.x", "1.x", "2.x"];

/** Three seconds before they turn negative. */
const TICKS_AT_BOOT = 2 ** 31 - 3000;

const EMOTIONS = ["NEUTRAL", "ANGRY", "SAD", "HAPPY", "SLEEPY", "DOUBTFUL", "COLD", "HOT"];

/** The firmware around the MOD. It records what an audience would hear and see. */
export class Robot {
  said = [];
  faces = [];
  poses = [];
  torque = false;
  balloon;
  sockets = [];
  traced = [];
  /** Lists the modules of the MOD that take memory. */
  loaded;
  /** Whether the MOD keeps Wi-Fi from dozing. */
  awake = false;
  /** Decides how each `say` ends. */
  voice = async () => ({ success: true });
  /** Makes the face, the servos and the balloon throw. */
  broken = false;
  #sounding = [];

  static async boot(options) {
    const robot = new Robot();
    await robot.#boot(options);
    return robot;
  }

  get socket() {
    return this.sockets.at(-1);
  }

  sent(type) {
    return this.sockets.flatMap((socket) => socket.sent).filter((frame) => frame.type === type);
  }

  received(type) {
    return this.sockets.flatMap((socket) => socket.received).filter((frame) => frame.type === type);
  }

  /** From now on a sentence lasts until `finishSentence`. */
  holdVoice() {
    this.voice = () => new Promise((resolve) => this.#sounding.push(resolve));
  }

  /** What it says from now on ends at once. */
  freeVoice() {
    this.voice = async () => ({ success: true });
  }

  finishSentence() {
    this.#sounding.shift()({ success: true });
  }

  /** `modules` adds to the firmware's, and takes away those that it gives as undefined. */
  async #boot({ firmware, clock, Socket, settings, think, networkReady, touch, imu, IMU, ...options }) {
    const { flash = new Map(), lan = new Lan(), web = new Web() } = options;
    Object.assign(this, { clock, flash, lan, web });
    const { sockets } = this;
    const modules = {
      "mod/config": { talk: { ...MANIFEST.config.talk, ...settings } },
      modules: {
        has: (name) => modules[name] !== undefined,
        importNow: (name) => modules[name] ?? assert.fail(`no module ${name}`),
      },
      preference: {
        get: (domain, key) => flash.get(`${domain}.${key}`),
        set: (domain, key, value) => flash.set(`${domain}.${key}`, value),
      },
      timer: clock,
      time: {
        get ticks() {
          return (TICKS_AT_BOOT + clock.now) | 0;
        },
      },
      net: { get: () => lan.address },
      ...CRYPT,
      WebSocket: class extends Socket {
        constructor(url) {
          super(url);
          this.createdAt = clock.now;
          sockets.push(this);
        }
      },
      ...(firmware !== "2.x" && { mdns: lan.mdns, ...web.oldModules }),
      ...(firmware === "2.x" && {
        "network-power": { acquireLowLatency: () => (this.awake = true) },
        ...web.newModules,
      }),
      ...(think && { "talk-ghost": think }),
      ...options.modules,
    };
    const network = firmware === "2.x" ? { dnssd: lan.dnssd, http: { server: web.provider } } : {};
    const device = { network, sensor: { IMU } };
    const globals = { device, trace: (text) => this.traced.push(text) };
    const mod = await loadMod(modules, globals, (loaded) => (this.loaded = loaded));

    const { audio, motion, ui, show } = this.#parts();
    if (firmware === "0.x") {
      mod.onRobotCreated({ ...audio, ...motion, ...ui, setEmotion: show, touch }, device);
    } else {
      const face = { setEmotion: (number) => show(EMOTIONS[number]) };
      const connectivity = { network: { ready: networkReady ?? Promise.resolve({ status: "connected" }) } };
      mod.onContextCreated({ audio, face, motion, ui, connectivity, input: { touch, imu } }, { device, config: {} });
    }
  }

  #parts() {
    const fragile = (action) => (argument) => {
      if (this.broken) throw new Error("broken");
      action(argument);
    };
    const degrees = (radians) => Math.round((radians * 180) / Math.PI);
    const turn = fragile(({ y, p }) => this.torque && this.poses.push({ left: degrees(y), down: degrees(p) }));
    return {
      audio: {
        say: (text) => {
          this.said.push(text);
          return this.voice(text);
        },
      },
      motion: { setPose: async ({ rotation }) => turn(rotation), setTorque: async (on) => void (this.torque = on) },
      ui: {
        showBalloon: fragile((text) => (this.balloon = text)),
        hideBalloon: fragile(() => (this.balloon = undefined)),
      },
      show: fragile((face) => this.faces.push(face)),
    };
  }
}
