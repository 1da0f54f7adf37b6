// A MOD cannot add a GATT service, since those are compiled into the firmware. Its Nordic UART service serves instead.

import Modules from "modules";

import { after, attempt } from "./system.js";

const SERVICE = [0x6e, 0x40, 0x00, 0x01, 0xb5, 0xa3, 0xf3, 0x93, 0xe0, 0xa9, 0xe5, 0x0e, 0x24, 0xdc, 0xca, 0x9e];
/** The company id that belongs to nobody. */
const NO_COMPANY = 0xffff;
/** Discoverable, and Low Energy only. */
const FLAGS = 6;
/** Nobody else can find the robot while one is connected. */
const VISIT_MS = 60_000;

/**
 * @param {{name: string, isCut: boolean, data: number[]}} card
 * @param {{onRead(): Uint8Array, onWrite(bytes: Uint8Array): void, onGone(): void}} handlers
 */
export function openUart({ name, isCut, data }, { onRead, onWrite, onGone }) {
  /** @type {new () => UartServer} */
  const Server = /** @type {{importNow(name: string): any}} */ (Modules).importNow("uartserver");
  let stopTimer = () => {};

  class Uart extends Server {
    onReady() {
      attempt(() => {
        // Starting the services resets the name.
        this.deviceName = name;
        this.#advertise();
      });
    }

    onConnected() {
      attempt(() => this.stopAdvertising());
      stopTimer = after(VISIT_MS, () => attempt(() => this.disconnect()));
    }

    onDisconnected() {
      stopTimer();
      attempt(onGone);
      attempt(() => this.#advertise());
    }

    onCharacteristicRead() {
      return onRead().buffer;
    }

    /**
     * @param {{name: string}} characteristic
     * @param {ArrayBuffer} value
     */
    onCharacteristicWritten(characteristic, value) {
      if (characteristic.name === "rx") attempt(() => onWrite(new Uint8Array(value)));
    }

    #advertise() {
      this.startAdvertising({
        advertisingData: {
          flags: FLAGS,
          completeUUID128List: [Uint8Array.from(SERVICE).reverse().buffer],
          manufacturerSpecific: { identifier: NO_COMPANY, data },
        },
        scanResponseData: isCut ? { shortName: name } : { completeName: name },
      });
    }
  }

  // The Bluetooth stack keeps it alive.
  new Uart();
}
