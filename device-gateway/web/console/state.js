// Everything that the console shows.

import { recall, takeSecret } from "../shared/memory.js";

/** @import {Links, LogRecord, OpenRequest, Settings, Status} from "./types.js" */
/** @import {Sheet} from "./sheet.js" */
/** @typedef {"talk" | "robots" | "record" | "venue"} Tab */
/** @typedef {{id: number, text: string, detail?: string, isRefusal: boolean}} Notice */

/** The most records that the gateway gives at once. */
export const PAGE = 200;

export const state = {
  token: takeSecret("token"),
  isTokenWrong: false,
  tab: /** @type {Tab} */ ("talk"),
  status: /** @type {Status | null} */ (null),
  links: /** @type {Links | null} */ (null),
  joinCode: /** @type {string | null} */ (null),
  /** `null` at a gateway that has none to change, such as the demo's. */
  settings: /** @type {Settings | null} */ (null),
  /** When the gateway last answered. */
  freshAt: 0,
  /** Why the last refresh failed. */
  staleness: /** @type {import("../shared/api.js").ApiError | null} */ (null),
  chosen: recall("conversation"),
  /** The end of the chosen conversation's record, `depth` records long. */
  records: /** @type {LogRecord[]} */ ([]),
  depth: PAGE,
  /** By conversation. */
  requests: /** @type {Map<string, OpenRequest[]>} */ (new Map()),
  stop: /** @type {"idle" | "sending" | "failed"} */ ("idle"),
  sheet: /** @type {Sheet | null} */ (null),
  notices: /** @type {Notice[]} */ ([]),
};

let draw = () => {};

/** @param {() => void} listener */
export function onChange(listener) {
  draw = listener;
}

/** @param {Partial<typeof state>} changes */
export function change(changes) {
  Object.assign(state, changes);
  draw();
}

export function chosenConversation() {
  return state.status?.conversations.find(({ id }) => id === state.chosen);
}
