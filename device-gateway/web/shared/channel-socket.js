// A WebRTC data channel to the gateway, with as much of a WebSocket's face as SteadySocket uses.

const CLOSING_MS = 2000;

export class ChannelSocket {
  /** @type {(() => void) | null} */
  onopen = null;
  /** @type {((message: {data: unknown}) => void) | null} */
  onmessage = null;
  /** @type {(() => void) | null} */
  onclose = null;
  // On one network it needs no STUN server: the gateway learns this side's address from its first packet.
  #peer = new RTCPeerConnection();
  #channel = this.#peer.createDataChannel("conversation");

  /** @param {string} url The WebSocket's, to which the offer goes by HTTP. */
  constructor(url) {
    this.#channel.onopen = () => this.onopen?.();
    this.#channel.onmessage = (message) => this.onmessage?.(message);
    this.#channel.onclose = () => this.onclose?.();
    // UDP does not tell that a gateway has restarted, and "failed" would take half a minute.
    this.#peer.onconnectionstatechange = () => {
      if (["disconnected", "failed"].includes(this.#peer.connectionState)) this.onclose?.();
    };
    this.#offer(url.replace(/^ws/, "http")).catch(() => this.onclose?.());
  }

  get readyState() {
    return this.#channel.readyState === "open" ? WebSocket.OPEN : WebSocket.CONNECTING;
  }

  /** @param {string} text */
  send(text) {
    this.#channel.send(text);
  }

  close() {
    // Closing the channel first lets what has been sent go out, such as a goodbye.
    this.#channel.onclose = () => this.#peer.close();
    if (this.#channel.readyState === "open") setTimeout(() => this.#peer.close(), CLOSING_MS);
    else this.#peer.close();
    this.#channel.close();
  }

  /** @param {string} url */
  async #offer(url) {
    await this.#peer.setLocalDescription();
    const response = await fetch(url, { method: "POST", body: JSON.stringify(this.#peer.localDescription) });
    await this.#peer.setRemoteDescription(await response.json());
  }
}
