// The host itself, which is the gateway's own, compiled to WebAssembly.

/** @typedef {(call: unknown) => any} Core */

/**
 * @param {string} packed The module, as gzip in base64.
 * @returns {Promise<Core>}
 */
export async function loadCore(packed) {
  const bytes = Uint8Array.from(atob(packed), (letter) => letter.charCodeAt(0));
  const unpacked = new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip")));
  const { instance } = await WebAssembly.instantiate(await unpacked.arrayBuffer());
  /** @type {{memory: WebAssembly.Memory, input: (length: number) => number, answer: () => number, output: () => number}} */
  const { memory, input, answer, output } = /** @type {any} */ (instance.exports);
  // Half of a surrogate pair is no text to the core.
  const whole = (/** @type {string} */ _, /** @type {unknown} */ value) =>
    typeof value === "string" ? value.replace(/\p{Surrogate}/gu, "\ufffd") : value;
  return (call) => {
    const written = new TextEncoder().encode(JSON.stringify(call, whole));
    // The memory may grow with each call into the module, so its buffer is taken afresh.
    const place = input(written.length);
    new Uint8Array(memory.buffer, place, written.length).set(written);
    const length = answer();
    const reply = JSON.parse(new TextDecoder().decode(new Uint8Array(memory.buffer, output(), length)));
    if (reply.fault) throw new Error(reply.fault);
    return reply;
  };
}
