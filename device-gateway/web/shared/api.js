// The gateway's HTTP API.

import { language } from "./language.js";

const TIMEOUT_MS = 10_000;

export const CLOSED_TO_VISITORS = "closed-to-visitors";

/**
 * A command that is sent again with the same `onceAs` is carried out only once.
 * @typedef {{signal?: AbortSignal, timeoutMs?: number, priority?: RequestPriority, onceAs?: string}} CallOptions
 */

export class ApiError extends Error {
  /**
   * @param {string} code The gateway's, or "unreachable" if it gave no answer.
   * @param {string} [message] The gateway's, in the page's language, or else an HTTP status.
   * @param {string | null} [cause] Tells the refusal from the others with its code.
   */
  constructor(code, message = "", cause = null) {
    super(message);
    this.name = "ApiError";
    this.code = code;
    this.cause = cause;
  }
}

/**
 * @param {string} token
 * @param {{command: string} & Record<string, unknown>} body
 * @param {CallOptions} [options]
 * @returns {Promise<any>}
 */
export function command(token, body, options = {}) {
  return post("api/v1/command", token, body, options);
}

/**
 * A query's `waitMs` is added to its timeout. If `signal` aborts, its reason is thrown, and no `ApiError`.
 * @param {string} token
 * @param {{query: string, waitMs?: number} & Record<string, unknown>} body
 * @param {CallOptions} [options]
 * @returns {Promise<any>}
 */
export function query(token, body, options = {}) {
  return post("api/v1/query", token, body, { timeoutMs: TIMEOUT_MS + (body.waitMs ?? 0), ...options });
}

/**
 * @param {string} token
 * @param {{action: string} & Record<string, unknown>} body
 * @param {CallOptions} [options]
 * @returns {Promise<any>}
 */
export function setUp(token, body, options = {}) {
  return post("api/v1/setup", token, body, options);
}

/**
 * @param {string} path
 * @param {string} token
 * @param {object} body
 * @param {CallOptions} options
 */
async function post(path, token, body, { signal, timeoutMs = TIMEOUT_MS, priority, onceAs }) {
  // No header can hold such a token, and fetch would report that like a network failure.
  if (!/^[!-~]+$/.test(token)) throw new ApiError("unauthorized");
  signal?.throwIfAborted();

  // Phones from before 2024 have no AbortSignal.any.
  const call = new AbortController();
  const abort = () => call.abort();
  const timer = setTimeout(abort, timeoutMs);
  signal?.addEventListener("abort", abort);
  try {
    const response = await fetch(path, {
      method: "POST",
      headers: {
        authorization: `Bearer ${token}`,
        "content-type": "application/json",
        "accept-language": language(),
        ...(onceAs && { "idempotency-key": onceAs }),
      },
      body: JSON.stringify(body),
      signal: call.signal,
      priority,
    });
    if (response.ok) return await response.json();
    throw await refusal(response);
  } catch (error) {
    signal?.throwIfAborted();
    if (error instanceof ApiError) throw error;
    throw new ApiError("unreachable");
  } finally {
    clearTimeout(timer);
    signal?.removeEventListener("abort", abort);
  }
}

/**
 * What is not the API's own JSON comes from a limit on size, or from a proxy in front of a gateway that is down.
 * @param {Response} response
 */
async function refusal(response) {
  const answer = await response.json().catch(() => null);
  if (typeof answer?.code === "string") return new ApiError(answer.code, String(answer.message), answer.cause);
  const status = `HTTP ${response.status} ${response.statusText}`.trim();
  return new ApiError(response.status >= 500 ? "unreachable" : "refused", status);
}
