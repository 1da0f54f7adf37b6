import Modules from "modules";

import { after, attempt, log } from "./system.js";

const MOST_NAMES = 9;
/** The second argument of `mdns`'s callback is the name that it has claimed, or empty while it tries. */
const CLAIMED = 1;

/**
 * What is collected stops answering.
 * @type {unknown[]}
 */
const responders = [];

/**
 * Claims `host`.local, or `host`-2 and so on if that is taken, and announces `_stackchan-robot._tcp` there.
 * @param {{host: string, port: number, txt: Record<string, string>}} service
 * @param {(host: string) => void} onClaimed
 */
export function announce({ host, port, txt }, onClaimed) {
  const provider = typeof device === "undefined" ? undefined : device.network?.dnssd;
  if (!provider) {
    const mdns = new (Modules.importNow("mdns"))({ hostName: host }, (message, claimed) => {
      if (message !== CLAIMED || !claimed) return;
      // SDK 8.2 writes TXT properly only from the properties of an array. Older ones take those of any object.
      attempt(() => mdns.add({ name: "stackchan-robot", protocol: "tcp", port, txt: Object.assign([], txt) }));
      onClaimed(claimed);
    });
    responders.push(mdns);
    return;
  }

  const dnssd = new provider.io(provider);
  responders.push(dnssd);
  /** @param {number} number */
  function claim(number) {
    if (number > MOST_NAMES) return log(`${host}.local is taken`);
    const name = number === 1 ? host : `${host}-${number}`;
    const service = { host: name, name, serviceType: "_stackchan-robot._tcp", port, txt: new Map(Object.entries(txt)) };
    dnssd.claim({
      host: name,
      onReady() {
        attempt(() => dnssd.advertise(service));
        onClaimed(name);
      },
      onError: () => after(0, () => attempt(() => claim(number + 1))),
    });
  }
  claim(1);
}
