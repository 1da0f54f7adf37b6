// The silence between lines with a phone as the host, and with a gateway that dials the same kind of robots.
// Run it with: scripts/with-tools node --experimental-vm-modules tests/clients/pages/measure-phone-host.js

import { setTimeout as sleep } from "node:timers/promises";

import { CODE, command, dial, listeningRobot } from "./host-rig.js";
import { PHONE, openBrowser, startVenue, until } from "./rig.js";

const THINKING_MS = 1500;
const SPEAKING_MS = 2000;
const GAPS = 30;
/** Roughly from a laptop to a cheap phone. */
const SLOWDOWN = 4;

async function silences(connect, goOn) {
  const gaps = [];
  let endedAt = null;
  const think = () => sleep(THINKING_MS, `${Math.random().toString(36).slice(2)}.`);
  async function say() {
    if (endedAt) gaps.push(performance.now() - endedAt);
    await sleep(SPEAKING_MS);
    endedAt = performance.now();
  }
  const robots = await Promise.all(["Midori", "Ao"].map((name) => listeningRobot(name, { think, say })));
  for (const robot of robots) await connect(robot);
  while (gaps.length < GAPS) {
    const count = gaps.length;
    // A rest is no silence between lines.
    await until("a line", async () => gaps.length > count || void ((await goOn()) && (endedAt = null)));
  }
  await Promise.all(robots.map((robot) => robot.stop()));
  gaps.sort((one, other) => one - other);
  return { median: Math.round(gaps[GAPS / 2]), p95: Math.round(gaps[Math.floor(0.95 * GAPS)]) };
}

const venue = await startVenue({ charter: "band: lobby\nlimits: { robot_turns: 1000 }" });
const browser = await openBrowser();
const page = Object.assign(await browser.open(`${venue.url}/host`, { viewport: PHONE }), { mayAskOtherHosts: true });
await (await page.context().newCDPSession(page)).send("Emulation.setCPUThrottlingRate", { rate: SLOWDOWN });
const goOn = page.getByRole("button", { name: "Go on" });
const [phone, gateway] = await Promise.all([
  silences((robot) => dial(page, robot), async () => (await goOn.isVisible()) && goOn.click().then(() => true)),
  silences((robot) => command("robots", "add", `ws://127.0.0.1:${robot.port}`, "--code", CODE, "--dir", venue.folder), () => false),
]);
console.log({ phone, gateway, ratioOfMedians: Number((phone.median / gateway.median).toFixed(2)) });
await browser.close();
await venue.stop();
