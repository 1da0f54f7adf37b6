// Keeps the state fresh. It makes one short call at a time and never a long poll: a browser has six connections to a
// host for all its tabs, and the stop button must find one free.

import { ApiError, query, setUp } from "../shared/api.js";
import { remember } from "../shared/memory.js";
import { PAGE, change, state } from "./state.js";

/** @import {LogRecord, Status} from "./types.js" */
/** @typedef {(body: {query: string} & Record<string, unknown>) => Promise<any>} Ask */

const EVERY_MS = 700;
const HIDDEN_EVERY_MS = 10_000;
const TIMEOUT_MS = 4000;
/** How often all is read anew, for the changes of which the status gives no sign. */
const THOROUGH_EVERY_MS = 8000;
const MOST_WATCHED = 16;

let round = new AbortController();
let timer = 0;
let thoroughAt = -Infinity;

/** Drops a round under way, whose answers may be from before a command. */
export async function refresh({ thorough = false } = {}) {
  round.abort();
  clearTimeout(timer);
  const { token } = state;
  if (!token) return;
  if (thorough) thoroughAt = -Infinity;
  const { signal } = (round = new AbortController());
  try {
    const options = { signal, timeoutMs: TIMEOUT_MS };
    await read((body) => query(token, body, options), () => setUp(token, { action: "view" }, options));
  } catch (error) {
    if (signal.aborted) return;
    if (!(error instanceof ApiError)) throw error;
    thoroughAt = -Infinity;
    if (error.code === "unauthorized") rejectToken();
    // A conversation has closed between two calls. The next round sees that.
    else if (error.code !== "notFound" || !state.status) change({ staleness: error });
  } finally {
    if (!signal.aborted) timer = setTimeout(refresh, document.hidden ? HIDDEN_EVERY_MS : EVERY_MS);
  }
}

/** @param {string} id */
export function chooseConversation(id) {
  remember("conversation", id);
  change({ chosen: id, records: [], depth: PAGE });
  return refresh({ thorough: true });
}

function rejectToken() {
  remember("token", null);
  change({ token: null, isTokenWrong: true, staleness: null });
}

/**
 * @param {Ask} ask
 * @param {() => Promise<import("./types.js").Settings>} askForSettings
 */
async function read(ask, askForSettings) {
  /** @type {Status} */
  const status = await ask({ query: "status" });
  const ids = status.conversations.map(({ id }) => id);
  const chosen = [state.chosen, status.stage.conversation].find((id) => id && ids.includes(id)) ?? ids[0] ?? null;
  const linksOf = (/** @type {Status | null} */ it) => `${it?.stage.visitors} ${it?.stage.linksMark}`;
  if (chosen !== state.chosen || linksOf(status) !== linksOf(state.status)) thoroughAt = -Infinity;
  const outdated = withNewDeletions(status);
  if (outdated.length > 0) thoroughAt = -Infinity;
  const isThorough = performance.now() - thoroughAt > THOROUGH_EVERY_MS;
  change({ status, chosen, records: chosen === state.chosen ? state.records : [], freshAt: Date.now() });
  if (outdated.length > 0) state.sheet?.onDeletion?.();
  // The others may be too many to be read again.
  for (const id of outdated.filter((id) => id !== chosen)) state.requests.delete(id);

  const records = chosen ? await readEnd(ask, chosen, isThorough ? [] : state.records) : [];
  const requests = new Map([...state.requests].filter(([id]) => ids.includes(id)));
  for (const [index, conversation] of ids.entries()) {
    const isDue = conversation === chosen || (isThorough && index < MOST_WATCHED);
    if (isDue) requests.set(conversation, await ask({ query: "requests", conversation }));
  }
  const links = isThorough ? await ask({ query: "links" }) : state.links;
  const joinCode = isThorough || state.sheet ? await ask({ query: "joinCode" }) : state.joinCode;
  const settings = isThorough || state.sheet ? await askForSettings().catch(unlessAbsent) : state.settings;
  if (isThorough) thoroughAt = performance.now();
  change({ records, requests, links, joinCode, settings, staleness: null });
}

/** @param {unknown} error */
function unlessAbsent(error) {
  if (error instanceof ApiError && error.code === "notFound") return null;
  throw error;
}

/**
 * A line that is deleted changes in place, and adds nothing to the record.
 * @param {Status} status
 */
function withNewDeletions({ conversations }) {
  const before = new Map(state.status?.conversations.map(({ id, deletions }) => [id, deletions]));
  const changed = conversations.filter(({ id, deletions }) => before.has(id) && before.get(id) !== deletions);
  return changed.map(({ id }) => id);
}

/**
 * @param {Ask} ask
 * @param {string} conversation
 * @param {LogRecord[]} known
 */
async function readEnd(ask, conversation, known) {
  const records = [...known];
  for (;;) {
    const after = records.at(-1)?.number;
    const page = await ask({ query: "log", conversation, ...(after ? { after } : { last: state.depth }) });
    records.push(...page.records);
    if (page.records.length < PAGE) return records.slice(-state.depth);
  }
}
