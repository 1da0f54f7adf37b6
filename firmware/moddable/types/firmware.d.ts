// What the MOD uses of the community firmware and the Moddable SDK.

type Said = { success: true } | { success: false; reason?: unknown };

interface Motion {
  /** In radians: positive `y` is left, and positive `p` is down. */
  setPose(pose: { rotation: { y: number; p: number; r: number } }, seconds: number): Promise<void>;
  setTorque(on: boolean): Promise<void>;
}

type ImuSample = { accelerometer?: Vector };

/** Each firmware has some of these. */
interface Imu {
  subscribeSamples?(listener: (sample: ImuSample | undefined) => void): unknown;
  sample?(): ImuSample | undefined;
  onEvent?: (event: { motion: string }) => void;
  start?(): void;
}

/** The argument of `onRobotCreated`. */
interface Robot extends Motion {
  say(text: string): Promise<Said>;
  setEmotion(name: string): void;
  showBalloon(text: string, place: { left: number; top: number; width: number }): void;
  hideBalloon(): void;
  touch?: { onTouchBegan?: () => void };
  imu?: Imu;
}

/** The argument of `onContextCreated`. */
interface Context {
  audio: { say(text: string): Promise<Said> };
  face: { setEmotion(number: number): void };
  motion: Motion;
  ui: { showBalloon(text: string): void; hideBalloon(): void };
  connectivity: { network?: { ready: Promise<unknown> } };
  input?: { touch?: { onEvent?: (event: { phase: string }) => void }; imu?: Imu };
}

/** Either of them, as the rest of the MOD sees it. */
interface Body {
  /** Shaking or Bluetooth may fill it, so each must be asked for. */
  shortOfMemory?: boolean;
  networkReady?: Promise<unknown>;
  motion: Motion;
  say(text: string): Promise<Said>;
  setEmotion(emotion: Emotion): void;
  canShow(text: string): boolean;
  showBalloon(text: string): void;
  hideBalloon(): void;
  openImu(): Imu | undefined;
  /** Tells of each finger that lands on the screen, until the returned function is called. */
  onTouch?: (listener: () => void) => () => void;
}

type Invited = { gateway: string; joinCode?: string };

/** The argument of `offerBluetooth`. */
interface BluetoothHook {
  onTouch: NonNullable<Body["onTouch"]>;
  card: Card;
  /** Shows over the link's own notice, until it is called with empty strings. */
  notify(ja: string, en: string): void;
  onInvited(invited: Invited): void;
}

/** `config.talk` in the manifest. An empty string is the same as no value. */
interface Settings {
  agentId?: string;
  displayName?: string;
  aliases?: string[];
  position?: number;
  gateway?: string;
  venue?: string;
  joinCode?: string;
  secret?: string;
  language?: string;
  listen?: boolean;
  port?: number;
  dialCode?: string;
  shake?: boolean;
  sign?: boolean;
}

interface Service {
  address: string;
  port: number;
  txt?: Map<string, string | undefined>;
}

type MdnsCallback = (type: string, instance: { address: string; port: number; txt: string[] }) => void;

interface Mdns {
  add(service: { name: string; protocol: string; port: number; txt: Record<string, string> }): void;
  monitor(type: string, callback: MdnsCallback): void;
  remove(type: string, callback: MdnsCallback): void;
  close(): void;
}

interface Dnssd {
  claim(options: { host: string; onReady(): void; onError(): void }): unknown;
  advertise(service: {
    host: string;
    name: string;
    serviceType: string;
    port: number;
    txt: Map<string, string>;
  }): unknown;
  discover(options: { serviceType: string; onFound(found: Service): void; onUpdate(found: Service): void }): unknown;
  close(): void;
}

declare const device: {
  network?: { dnssd?: { io: new (options: object) => Dnssd }; http?: { server?: { io: RoutingServer } } };
  sensor?: { IMU?: new (options: object) => Imu };
};
declare function trace(text: string): void;

declare module "mod/config" {
  const config: { talk?: Settings };
  export default config;
}

declare module "modules" {
  export default class Modules {
    static has(name: string): boolean;
    static importNow(name: "mdns"): new (options: object, callback?: (message: number, value?: string) => void) => Mdns;
    static importNow<Name extends keyof OptionalModules>(name: Name): OptionalModules[Name];
    static importNow(name: "talk-ghost"): Think;
  }
}

declare module "preference" {
  export default class Preference {
    static get(domain: string, key: string): unknown;
    static set(domain: string, key: string, value: string): void;
  }
}

declare module "timer" {
  export default class Timer {
    static set(callback: () => void, ms: number): Timer;
    static clear(timer: Timer): void;
  }
}

declare module "WebSocket" {
  export default class WebSocket {
    constructor(url: string);
    addEventListener(type: "open" | "close" | "error", listener: () => void): void;
    addEventListener(type: "message", listener: (event: { data: string | ArrayBuffer }) => void): void;
    send(text: string): void;
    close(): void;
  }
}
