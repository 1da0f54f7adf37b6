import Modules from "modules";

import { after, attempt } from "./system.js";

const SERVICE = "_stackchan-talk._tcp";
const PORT = 8780;
const PATH = "/conversation";
/** Moddable asks at 0, 1, 3 and 7 s, and then not for half an hour. */
const BROWSE_MS = 8000;

/**
 * The gateway's URL. Each call browses afresh, because a running browse does not report a change of address.
 * @param {Settings} settings
 * @returns {Promise<string | undefined>}
 */
export async function locate({ gateway, venue }) {
  if (gateway) return complete(gateway);

  /** @type {(url?: string) => void} */
  let settle;
  /** @type {Promise<string | undefined>} */
  const found = new Promise((resolve) => (settle = resolve));
  const stopBrowsing = browse(({ address, port, txt }) => {
    if (!venue || txt?.get("venue") === venue) settle(`ws://${address}:${port}${txt?.get("path") ?? PATH}`);
  });
  const stopTimer = after(BROWSE_MS, () => settle());
  const url = await found;
  stopTimer();
  attempt(stopBrowsing);
  return url;
}

/** @param {string} typed A URL, or a host with or without a port. */
function complete(typed) {
  if (typed.includes("://")) return typed;
  const [, host, port, path] = /^([^:/]*)(:\d+)?(\/.+)?/.exec(typed) ?? [];
  return `ws://${host}${port ?? `:${PORT}`}${path ?? PATH}`;
}

/**
 * @param {(service: Service) => void} onFound
 * @returns {() => void} Stops it.
 */
function browse(onFound) {
  const provider = typeof device === "undefined" ? undefined : device.network?.dnssd;
  if (provider) {
    const dnssd = new provider.io(provider);
    dnssd.discover({ serviceType: SERVICE, onFound, onUpdate: onFound });
    return () => dnssd.close();
  }

  // Firmware 2.x has no such module, so a static import would keep the MOD from loading there.
  const mdns = new (Modules.importNow("mdns"))({});
  /** @type {MdnsCallback} */
  const callback = (_type, { address, port, txt }) => onFound({ address, port, txt: new Map(txt.map(keyAndValue)) });
  mdns.monitor(SERVICE, callback);
  return () => {
    // `close` throws while a monitor is left.
    mdns.remove(SERVICE, callback);
    mdns.close();
  };
}

/**
 * @param {string} entry
 * @returns {[string, string]}
 */
function keyAndValue(entry) {
  const [key, ...value] = entry.split("=");
  return [key, value.join("=")];
}
