/** Both of Moddable's mDNS interfaces, with no multicast. A browse hears only what is there as it begins. */
export class Lan {
  /** Each has an `address`, a `port`, and `txt` as an object. */
  services = [];
  openBrowsers = 0;

  /** The module `mdns`. */
  get mdns() {
    const lan = this;
    return class {
      #callback;

      constructor() {
        lan.openBrowsers++;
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
