const FIRST_RETRY_MS = 1000;
const LAST_RETRY_MS = 30_000;
const OPEN_MS = 10_000;
const PING_AFTER_MS = 10_000;
const SILENCE_MS = 30_000;
/** How long a listening robot shows a refusal, in place of its dial code. */
const READING_MS = 5000;

/**
 * How long to stay away after each refusal.
 * @type {Record<Refusal, number>}
 */
const REFUSAL_MS = {
  // Long enough to read the balloon; the next hello has no code, and asks the operator.
  wrongJoinCode: 5000,
  revoked: LAST_RETRY_MS,
  wrongSecret: LAST_RETRY_MS,
  unsupportedVersion: LAST_RETRY_MS,
  gatewayFull: LAST_RETRY_MS,
  flood: LAST_RETRY_MS,
  // Coming back throws out the other robot that has this id.
  replaced: 300_000,
};

/**
 * @typedef {object} LinkPorts
 * @property {() => Promise<string | undefined>} [locate] Gives the gateway's URL. It is asked before each attempt.
 *   Without it, the link waits for `accept`.
 * @property {Dial} dial
 * @property {After} after
 * @property {Log} log
 * @property {(status: LinkStatus) => void} onStatus
 * @property {(frame: GatewayFrame) => void} onFrame
 */

/** Keeps the robot connected, paired and joined. */
export class Link {
  #greeting;
  #ports;
  /** @type {Socket | undefined} */
  #socket;
  #welcomed = false;
  #pending = false;
  #attempts = 0;
  #retryMs = FIRST_RETRY_MS;
  #stopTimer = () => {};

  /**
   * @param {Greeting} greeting
   * @param {LinkPorts} ports
   */
  constructor(greeting, ports) {
    this.#greeting = { ...greeting };
    this.#ports = ports;
  }

  /** Makes the first attempt. The others follow by themselves. */
  async connect() {
    if (this.#socket) return;
    this.#stopTimer();
    if (!this.#ports.locate) return this.#ports.onStatus("offline");
    const attempt = ++this.#attempts;
    try {
      const url = await this.#ports.locate();
      if (attempt !== this.#attempts) return;
      if (url) this.#open(url);
      else this.#retry("no gateway was found");
    } catch (error) {
      if (attempt === this.#attempts) this.#retry(`cannot connect: ${error}`);
    }
  }

  /**
   * Leaves the gateway, or the search for one, and asks `locate` again at once.
   * @param {string | undefined} joinCode
   */
  startOver(joinCode) {
    this.#greeting.joinCode = joinCode;
    this.#retryMs = FIRST_RETRY_MS;
    this.#attempts++;
    this.#hangUp("offline", 0);
  }

  /**
   * Greets a dialler that has proved itself. It takes the place of the last.
   * @param {Socket} socket
   * @returns {Reader}
   */
  accept(socket) {
    if (this.#socket) {
      this.#write({ type: "replaced" });
      this.#hangUp("offline", 0);
    }
    this.#socket = socket;
    this.#greet();
    return {
      onText: (text) => socket === this.#socket && this.#read(text),
      onClose: () => socket === this.#socket && this.#retry("lost the dialler"),
    };
  }

  /**
   * Drops the frame while there is no link: what must arrive is sent again on `welcome`.
   * @param {DeviceFrame} frame
   */
  send(frame) {
    // A shake can stand in for the operator's approval.
    if (this.#welcomed || (this.#pending && frame.type === "shake")) this.#write(frame);
  }

  /** @param {string} url */
  #open(url) {
    /** @type {Socket} */
    const socket = this.#ports.dial(url, {
      onOpen: () => {
        // Moddable cannot close a socket that is still opening, so one that was given up may open yet.
        if (socket !== this.#socket) return this.#close(socket);
        this.#greet();
      },
      onText: (text) => socket === this.#socket && this.#read(text),
      onClose: () => socket === this.#socket && this.#retry(`lost ${url}`),
    });
    this.#socket = socket;
    this.#setTimer(OPEN_MS, () => this.#retry(`no answer from ${url}`));
  }

  #greet() {
    this.#watchForSilence();
    this.#write({ type: "hello", protocolVersion: "1.0", ...this.#greeting });
  }

  /** @param {string} text */
  #read(text) {
    this.#watchForSilence();
    try {
      const frame = JSON.parse(text);
      this.#receive(frame);
      this.#ports.onFrame(frame);
    } catch (error) {
      // An uncaught exception restarts the robot.
      this.#ports.log(`ignored a frame: ${error}`);
    }
  }

  /** @param {GatewayFrame} frame */
  #receive(frame) {
    switch (frame.type) {
      case "pending":
        this.#retryMs = FIRST_RETRY_MS;
        this.#pending = true;
        return this.#ports.onStatus("pending");
      case "welcome":
        this.#retryMs = FIRST_RETRY_MS;
        this.#welcomed = true;
        return this.#ports.onStatus("online");
      case "invite":
        return this.send({ type: "join", conversationId: frame.conversationId, seat: frame.seat });
      case "error":
        this.#ports.log(`${frame.code}: ${frame.message}`);
        if (frame.code === "inviteExpired") this.#retry("a new invitation takes a new connection");
        else if (Object.hasOwn(REFUSAL_MS, frame.code)) this.#refused(/** @type {Refusal} */ (frame.code));
    }
  }

  /** @param {Refusal} refusal */
  #refused(refusal) {
    // With its code, a revoked robot would let itself straight back in.
    if (refusal === "revoked" || refusal === "wrongJoinCode") this.#greeting.joinCode = undefined;
    this.#hangUp(refusal, this.#ports.locate ? REFUSAL_MS[refusal] : READING_MS);
  }

  /** @param {string} why */
  #retry(why) {
    this.#ports.log(why);
    this.#hangUp("offline", this.#retryMs);
    this.#retryMs = Math.min(2 * this.#retryMs, LAST_RETRY_MS);
  }

  /**
   * @param {LinkStatus} status
   * @param {number} awayMs
   */
  #hangUp(status, awayMs) {
    const socket = this.#socket;
    this.#socket = undefined;
    this.#welcomed = this.#pending = false;
    if (socket) this.#close(socket);
    this.#setTimer(awayMs, () => this.connect());
    this.#ports.onStatus(status);
  }

  /** Moddable hides the gateway's own pings, so a quiet link has to ask. */
  #watchForSilence() {
    this.#setTimer(PING_AFTER_MS, () => {
      this.#setTimer(SILENCE_MS - PING_AFTER_MS, () => this.#retry("the gateway is silent"));
      this.#write({ type: "ping" });
    });
  }

  /** @param {DeviceFrame} frame */
  #write(frame) {
    try {
      this.#socket?.send(JSON.stringify(frame));
    } catch (error) {
      this.#retry(`cannot send: ${error}`);
    }
  }

  /** @param {Socket} socket */
  #close(socket) {
    try {
      socket.close();
    } catch (error) {
      this.#ports.log(`cannot close: ${error}`);
    }
  }

  /**
   * The link waits for one thing at a time.
   * @param {number} ms
   * @param {() => void} callback
   */
  #setTimer(ms, callback) {
    this.#stopTimer();
    this.#stopTimer = this.#ports.after(ms, callback);
  }
}
