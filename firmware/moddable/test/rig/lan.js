/** Both of Moddable's mDNS interfaces, with no multicast. A browse hears only what is there as it begins. */
export class Lan {
  /** Each has an `address`, a `port`, and `txt` as an object. */
  services = [];
  openBrowsers = 0;
  /** The robot's. */
  address = "127.0.0.1";
  /** Names that others have claimed. */
  taken = [];
  /** What the robot announces: each has a `type`, a `host`, a `port` and `txt`. */
  announced = [];

  /** The module `mdns`. */
  get mdns() {
    const lan = this;
    return class {
      #callback;
      #host;

      constructor({ hostName }, callback) {
        lan.openBrowsers++;
        if (hostName) queueMicrotask(() => this.#probe(hostName, callback));
      }

      #probe(host, callback) {
        callback(1, "");
        if (lan.taken.includes(host) && callback(2, host)) return callback(-1);
        this.#host = lan.taken.includes(host) ? `${host}-2` : host;
        callback(1, this.#host);
      }

      add({ name, protocol, port, txt }) {
        if (!this.#host) throw new Error("not ready");
        lan.announced.push({ type: `_${name}._${protocol}`, host: this.#host, port, txt: { ...txt } });
      }

      monitor(type, callback) {
        this.#callback = callback;
        lan.#answer(
          type,
          (txt) => txt.map((entry) => entry.join("=")),
          (service) => callback(type, service),
        );
      }

      remove(_type, callback) {
        if (callback === this.#callback) this.#callback = undefined;
      }

      close() {
        if (this.#callback) throw new Error("a monitor is left");
        lan.openBrowsers--;
      }
    };
  }

  /** The provider `device.network.dnssd`. */
  get dnssd() {
    const lan = this;
    class Dnssd {
      constructor(options) {
        if (!options.socket) throw new TypeError("no socket");
        lan.openBrowsers++;
      }

      claim({ host, onReady, onError }) {
        queueMicrotask(lan.taken.includes(host) ? onError : onReady);
      }

      advertise({ serviceType, host, port, txt }) {
        lan.announced.push({ type: serviceType, host, port, txt: Object.fromEntries(txt) });
      }

      discover({ serviceType, onFound }) {
        lan.#answer(serviceType, (txt) => new Map(txt), onFound);
      }

      close() {
        lan.openBrowsers--;
      }
    }
    return { io: Dnssd, socket: {} };
  }

  #answer(type, formatTxt, callback) {
    if (type !== "_stackchan-talk._tcp") return;
    for (const service of this.services) {
      queueMicrotask(() => callback({ ...service, txt: formatTxt(Object.entries(service.txt)) }));
    }
  }
}
