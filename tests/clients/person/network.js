/** The SDK's only way out. It reaches one homeserver, and can hold to-device messages back. */
export class Network {
  #origin;
  #holding = false;
  /** @type {{url: URL, init: RequestInit}[]} */
  #held = [];

  /** @param {string} homeserver */
  constructor(homeserver) {
    this.#origin = new URL(homeserver).origin;
  }

  /** @type {(resource: string | URL, init?: RequestInit) => Promise<Response>} */
  fetch = async (resource, init) => {
    const url = new URL(resource);
    if (url.origin !== this.#origin) throw new Error(`${url.origin} is not the homeserver`);
    if (this.#holding && url.pathname.includes("/sendToDevice/")) {
      // Its timeout will have run out by the time that it is sent.
      this.#held.push({ url, init: { ...init, signal: undefined } });
      return Response.json({});
    }
    return fetch(url, init);
  };

  hold() {
    this.#holding = true;
  }

  /**
   * Sends what was held, in order. After a failure, the rest stays held.
   * @returns {Promise<number>} How many requests that was.
   */
  async release() {
    let sent = 0;
    for (; this.#held.length > 0; sent++) {
      const { url, init } = this.#held[0];
      const response = await fetch(url, init);
      const body = await response.text();
      if (!response.ok) throw new Error(`a held to-device message got ${response.status}: ${body}`);
      this.#held.shift();
    }
    this.#holding = false;
    return sent;
  }
}
