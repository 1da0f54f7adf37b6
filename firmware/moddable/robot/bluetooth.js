/** @param {BluetoothHook} _hook */
// eslint-disable-next-line no-unused-vars
export function offerBluetooth(_hook) {}
