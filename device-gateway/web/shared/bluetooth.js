// Hands a robot an invitation by Web Bluetooth.

import { FROM_ROBOT, MARK, SERVICE, TO_ROBOT, piecesOf, readStatus } from "./invitation-bytes.js";
import { pause } from "./pause.js";

/** @import {Invitation} from "./invitation-bytes.js" */

/**
 * What is used of Web Bluetooth, for which TypeScript has no types.
 * @typedef {{readValue(): Promise<DataView>, writeValueWithResponse(bytes: Uint8Array): Promise<void>}} Characteristic
 * @typedef {{getCharacteristic(uuid: string): Promise<Characteristic>}} Service
 * @typedef {{connect(): Promise<unknown>, disconnect(): void, getPrimaryService(uuid: string): Promise<Service>}} Gatt
 * @typedef {{name?: string, gatt: Gatt}} Peripheral
 * @typedef {{getAvailability?(): Promise<boolean>, requestDevice(options: object): Promise<Peripheral>}} Bluetooth
 */

/** @typedef {{end: "taken", agentId: string} | {end: "untouched" | "refused" | "busy" | "foreign" | "lost"}} Answer */

const ASK_EVERY_MS = 300;
/** Enough to connect, and for the 30 s that a robot waits. */
const PATIENCE_MS = 60_000;

const { bluetooth } = /** @type {{bluetooth?: Bluetooth}} */ (navigator);

export const hasWebBluetooth = bluetooth !== undefined;

/**
 * Opens the browser's list of robots, which it allows only straight after a tap.
 * @returns {Promise<Peripheral | "none" | "unavailable">}
 */
export async function chooseRobot() {
  if (!bluetooth) return "unavailable";
  try {
    return await bluetooth.requestDevice({ filters: [{ services: [SERVICE], manufacturerData: [MARK] }] });
  } catch (error) {
    if (!(error instanceof DOMException)) throw error;
    // A list that is closed and a computer with no radio give the same error.
    const isAvailable = error.name === "NotFoundError" && (await bluetooth.getAvailability?.());
    return isAvailable ? "none" : "unavailable";
  }
}

/**
 * @param {Peripheral} robot
 * @param {Invitation} invitation
 * @param {{onWaiting: () => void, signal: AbortSignal}} options The signal withdraws the invitation.
 * @returns {Promise<Answer>}
 */
export async function invite({ gatt }, invitation, { onWaiting, signal }) {
  // A browser may try to connect for ever, so the end does not wait for it.
  const over = new AbortController();
  const lost = pause(PATIENCE_MS, AbortSignal.any([signal, over.signal]));
  try {
    return (await Promise.race([exchange(gatt, invitation, onWaiting, over.signal), lost])) ?? { end: "lost" };
  } catch (error) {
    if (!(error instanceof DOMException)) throw error;
    return { end: "lost" };
  } finally {
    over.abort();
    gatt.disconnect();
  }
}

/**
 * @param {Gatt} gatt
 * @param {Invitation} invitation
 * @param {() => void} onWaiting
 * @param {AbortSignal} signal
 * @returns {Promise<Answer>}
 */
async function exchange(gatt, invitation, onWaiting, signal) {
  await gatt.connect();
  signal.throwIfAborted();
  const service = await gatt.getPrimaryService(SERVICE);
  const toRobot = await service.getCharacteristic(TO_ROBOT);
  const fromRobot = await service.getCharacteristic(FROM_ROBOT);

  // The join code goes only to what answers as a robot does.
  const before = readStatus(await fromRobot.readValue());
  if (!before) return { end: "foreign" };
  if (before.state === "waiting") return { end: "busy" };
  const ticket = ticketOtherThan(before.ticket);
  for (const piece of piecesOf(ticket, invitation)) await toRobot.writeValueWithResponse(piece);

  for (;;) {
    const status = readStatus(await fromRobot.readValue());
    signal.throwIfAborted();
    if (!status) return { end: "foreign" };
    if (status.ticket !== ticket || status.state === "idle") return { end: "busy" };
    if (status.state === "taken") return { end: "taken", agentId: status.agentId };
    if (status.state !== "waiting") return { end: status.state };
    onWaiting();
    await pause(ASK_EVERY_MS, signal);
  }
}

/**
 * Random, since two tabs share one link to a robot.
 * @param {number} last
 */
function ticketOtherThan(last) {
  const ticket = 1 + Math.floor(254 * Math.random());
  return ticket === last ? 255 : ticket;
}
