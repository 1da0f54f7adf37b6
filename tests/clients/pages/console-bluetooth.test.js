// The console's invitation, through Chromium's own Bluetooth emulation to the MOD's core. No radio is used.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { after, afterEach, before, test } from "node:test";

import * as pageBytes from "../../../device-gateway/web/shared/invitation-bytes.js";
import { Pieces, statusBytes } from "../../../firmware/moddable/core/invitation-bytes.js";
import { Invitations } from "../../../firmware/moddable/core/invitation.js";
import { StillClock } from "../../../firmware/moddable/test/rig/clocks.js";
import { launch } from "../hydrogen/browser.js";
import { PATIENCE_MS } from "../until.js";
import { shows } from "./looks.js";
import { PHONE, connectRobot, screenshot, startVenue, until } from "./rig.js";

const TABLE = JSON.parse(readFileSync(new URL("../../../docs/robots/bluetooth-bytes.json", import.meta.url), "utf8"));
const [CARD] = TABLE.cards;
/** The test's gateway is on the loopback address, so the page is told this one. Nothing dials it. */
const ON_THE_LAN = TABLE.invitations[0];
const ROBOT = "09:09:09:09:09:09";

const bytesOf = (text) => Buffer.from(text.replaceAll(" ", ""), "hex");

let browser;
let venue;
let radio;
const faults = [];

before(async () => {
  venue = await startVenue({ config: "# not the first run" });
  // Linux has it only on request.
  browser = await launch([venue.url], ["--enable-blink-features=WebBluetooth"]);
});
after(() => Promise.all([browser?.close(), venue?.stop()]));
afterEach(async () => {
  await Promise.all(browser.contexts().map((context) => context.close()));
  await radio?.send("BluetoothEmulation.disable");
  await radio?.detach();
  radio = undefined;
  assert.deepEqual(faults.splice(0), []);
});

/** Opens the set-up's step for robots. `answer` may give the answer to a set-up action in the gateway's place. */
async function openStep({ robotUrl = ON_THE_LAN.gateway, initScript, answer = () => {} } = {}) {
  const page = await browser.newPage({ viewport: PHONE, locale: "en-US", reducedMotion: "reduce" });
  page.setDefaultTimeout(PATIENCE_MS);
  page.on("pageerror", (error) => faults.push(error.stack));
  if (initScript) await page.addInitScript(initScript);
  await page.route("**/api/v1/setup", async (route) => {
    const given = answer(route.request().postDataJSON());
    if (given) return route.fulfill(given);
    const response = await route.fetch().catch(() => null);
    const json = await response?.json().catch(() => null);
    if (json?.robotUrl && robotUrl) json.robotUrl = robotUrl;
    if (response) await route.fulfill({ response, body: JSON.stringify(json) }).catch(() => {});
  });
  await page.goto(venue.links.console);
  await page.getByText("Venue", { exact: true }).last().click();
  await page.getByRole("button", { name: "Set up: Robots" }).click();
  return page;
}

const part = (page) => page.getByRole("region", { name: "By Bluetooth" });
const says = (page, text) => shows(part(page).getByRole("status"), text);

async function press(scope, name) {
  // Or the page would take two quick presses at one spot for a double tap.
  await scope.page().mouse.move(0, 0);
  await scope.getByRole("button", { name, exact: true }).click();
}

async function turnRadio(state) {
  radio = await browser.newBrowserCDPSession();
  await radio.send("BluetoothEmulation.enable", { state, leSupported: true });
}

/** The MOD's core, with a screen and a clock that the test works. */
function modCore(agentId) {
  const clock = new StillClock();
  const pieces = new Pieces();
  const robot = { clock, written: [] };
  const invitations = new Invitations({
    after(ms, callback) {
      let isWanted = true;
      clock.set(() => isWanted && callback(), ms);
      return () => (isWanted = false);
    },
    onTouch(listener) {
      robot.touch = listener;
      return () => delete robot.touch;
    },
    show: (host) => (robot.screen = host),
    onInvited: (invited) => (robot.invited = invited),
  });
  return Object.assign(robot, {
    read: () => statusBytes(invitations.status, agentId),
    write(piece) {
      robot.written.push(piece);
      const arrival = pieces.add(piece);
      if (arrival) invitations.receive(arrival);
    },
    leave: () => invitations.withdraw(),
  });
}

/** Puts a robot on the emulated air, next to a gadget with the same service, and picks it whenever the page asks. */
async function bringNear(page, agentId) {
  await turnRadio("powered-on");
  const emulate = (method, details) => radio.send(`BluetoothEmulation.${method}`, details);
  const robot = Object.assign(modCore(agentId), { listed: new Set(), isChosen: true });
  const card = { key: 0xffff, data: bytesOf(CARD.advertisement).subarray(-4).toString("base64") };
  const knownServiceUuids = [TABLE.service];
  for (const [address, name, manufacturerData] of [["08:08:08:08:08:08", "UART", []], [ROBOT, CARD.name, [card]]]) {
    await emulate("simulatePreconnectedPeripheral", { address, name, manufacturerData, knownServiceUuids });
  }
  const { serviceId } = await emulate("addService", { address: ROBOT, serviceUuid: TABLE.service });
  await emulate("addCharacteristic", { serviceId, characteristicUuid: TABLE.write, properties: { write: true } });
  await emulate("addCharacteristic", { serviceId, characteristicUuid: TABLE.read, properties: { read: true } });

  // An answer can cross the end of a link, or of the test.
  const reply = (method, details) => radio && emulate(method, { code: 0, ...details }).catch(() => {});
  radio.on("BluetoothEmulation.gattOperationReceived", (event) => reply("simulateGATTOperationResponse", event));
  radio.on("BluetoothEmulation.characteristicOperationReceived", ({ characteristicId, type, data }) => {
    if (type === "write") robot.write(Buffer.from(data, "base64"));
    const value = type === "read" ? { data: Buffer.from(robot.read()).toString("base64") } : {};
    reply("simulateCharacteristicOperationResponse", { characteristicId, type, ...value });
  });
  robot.goOutOfRange = () => emulate("simulateGATTDisconnection", { address: ROBOT });

  const chooser = await page.context().newCDPSession(page);
  const answered = new Set();
  await chooser.send("DeviceAccess.enable");
  chooser.on("DeviceAccess.deviceRequestPrompted", ({ id, devices }) => {
    for (const device of devices) robot.listed.add(device.id);
    if (answered.has(id) || !devices.some((device) => device.id === ROBOT)) return;
    answered.add(id);
    if (robot.isChosen) chooser.send("DeviceAccess.selectPrompt", { id, deviceId: ROBOT });
    else chooser.send("DeviceAccess.cancelPrompt", { id });
  });
  return robot;
}

test("the page's bytes are the table's", () => {
  const { SERVICE, TO_ROBOT, FROM_ROBOT, piecesOf, readStatus } = pageBytes;
  assert.deepEqual([SERVICE, TO_ROBOT, FROM_ROBOT], [TABLE.service, TABLE.write, TABLE.read]);
  for (const { ticket, gateway, joinCode, pieces } of TABLE.invitations) {
    assert.deepEqual(piecesOf(ticket, { gateway, joinCode }).map((piece) => Buffer.from(piece)), pieces.map(bytesOf));
  }
  const read = (text) => readStatus(new DataView(Uint8Array.from(bytesOf(text)).buffer));
  for (const { bytes, ...status } of TABLE.statuses) assert.deepEqual(read(bytes), status);
  for (const foreign of ["", "01 00 00", "02 00 00 61", "01 00 05 61"]) assert.equal(read(foreign), null);
});

test("a robot takes the invitation at a touch, and is connected once the gateway lists it", async () => {
  const page = await openStep();
  const robot = await bringNear(page, "midori");
  await press(part(page), "Invite a robot");
  await says(page, `When みどり shows ${ON_THE_LAN.host}, touch its screen`);
  assert.deepEqual([robot.screen, robot.invited, [...robot.listed]], [ON_THE_LAN.host, undefined, [ROBOT]]);
  assert.ok(robot.written.every((piece) => piece.length <= 20));
  await screenshot(page, "bluetooth");

  // A namesake is not that robot.
  await connectRobot(venue, { agentId: "namesake", name: "みどり" });
  await robot.clock.advance(1000);
  robot.touch();
  assert.deepEqual(robot.invited, { gateway: ON_THE_LAN.gateway, joinCode: venue.joinCode });
  await page.getByRole("dialog").getByText("Connected", { exact: true }).waitFor();
  await says(page, "みどり took the invitation. Waiting");
  await page.evaluate(() => {
    const now = performance.now.bind(performance);
    performance.now = () => now() + 20_000;
  });
  await says(page, "but is not connected");
  await connectRobot({ ...venue, joinCode: robot.invited.joinCode }, { agentId: "midori", name: "みどり" });
  await says(page, "みどり is connected");
});

test("the page tells each other way in which an invitation ends", async () => {
  const page = await openStep();
  const robot = await bringNear(page, "ao");
  const { read, write } = robot;
  async function invite(outcome, changes) {
    Object.assign(robot, { read, write, isChosen: true, written: [] }, changes);
    await press(part(page), "Invite a robot");
    await says(page, outcome);
  }

  await invite("No robot was chosen", { isChosen: false });
  await invite("does not understand", { read: () => Buffer.from("hello") });
  assert.deepEqual(robot.written, []);
  await invite("refused the invitation", { write: (piece) => write(piece.subarray(0, 2)) });
  await invite("Waiting for a touch");
  await robot.clock.advance(30_000);
  await says(page, "not touched in time");

  // Another tab's invitation gets in first.
  await invite("busy with another", { write: (piece) => [...ON_THE_LAN.pieces.map(bytesOf), piece].forEach(write) });
  robot.leave();

  await invite("Waiting for a touch");
  await press(part(page), "Withdraw the invitation");
  await says(page, "is withdrawn");
  robot.leave();
  await invite("Waiting for a touch");
  await robot.goOutOfRange();
  await says(page, "link to みどり failed");
  assert.equal(robot.invited, undefined);
});

test("the page says what to do where it cannot invite", async () => {
  await turnRadio("absent");
  const page = await openStep();
  await press(part(page), "Invite a robot");
  await says(page, "cannot use Bluetooth");

  for (const [advice, options] of [
    ["--listen", { robotUrl: null }],
    ["no Web Bluetooth", { initScript: "delete Navigator.prototype.bluetooth" }],
    ["http://localhost:8780/console", { initScript: "delete isSecureContext; isSecureContext = false" }],
  ]) {
    const page = await openStep(options);
    await shows(part(page), advice);
    assert.equal(await part(page).getByRole("button").count(), 0);
    await page.close();
  }
});

test("a dial code goes with a robot that is added, nearby or by its address", async () => {
  const url = "ws://127.0.0.1:9/conversation";
  const added = [];
  const page = await openStep({
    answer({ action, address, code }) {
      if (action === "findRobots") return { json: [{ name: "Kiiro", url }] };
      if (action !== "addRobot") return undefined;
      added.push([address, code]);
      return { status: 400, json: { code: "badRequest", message: `Try ${added.length}` } };
    },
  });
  const nearby = page.getByRole("listitem", { name: "Kiiro" });
  await press(nearby, "Add");
  await shows(nearby, "Try 1");
  await nearby.getByLabel("Dial code").fill(" １２３４５６");
  await press(nearby, "Add");
  await shows(nearby, "Try 2");

  const byAddress = page.locator("details", { hasText: "The robot's IP address" });
  await byAddress.locator("summary").click();
  await byAddress.getByLabel("The robot's IP address").fill("127.0.0.1");
  await byAddress.getByLabel("Dial code").fill("654321");
  await press(byAddress, "Add");
  await until("the third try", () => added.length === 3);
  assert.deepEqual(added, [[url, undefined], [url, "123456"], ["127.0.0.1", "654321"]]);
});
