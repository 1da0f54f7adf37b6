// This tab as one of the venue's loudspeakers: it voices the lines that it is given, and says when each is over.

import { pause } from "../shared/pause.js";
import { playWav, speak } from "../shared/voice.js";

/** @typedef {import("../shared/feed.js").LineFrame} LineFrame */

// The gateway gives its voices 7.5 s.
const SPEECH_PATIENCE_MS = 8000;

export class Playout {
  /** @type {{frame: LineFrame, cut: AbortController, soundCame: AbortController, wav: string | null} | null} */
  #current = null;
  #listener;

  /**
   * @param {{onPlayed: (playId: string) => void, onOutcome: (wasHeard: boolean) => void,
   *   onPace: import("../shared/voice.js").OnPace}} listener
   */
  constructor(listener) {
    this.#listener = listener;
  }

  /** @param {{key: string, wav: string | null}} frame */
  takeSound({ key, wav }) {
    if (this.#current?.frame.line.key !== key) return;
    this.#current.wav = wav;
    this.#current.soundCame.abort();
  }

  /** @param {LineFrame} frame */
  async voice(frame) {
    this.stop();
    const current = { frame, cut: new AbortController(), soundCame: new AbortController(), wav: null };
    this.#current = current;
    const { signal } = current.cut;
    const { speaker, emotion } = frame.line;
    const text = frame.line.reading ?? frame.line.text;
    const beganAt = performance.now();
    const { onPace } = this.#listener;

    if (frame.gatewaySpeech) await pause(SPEECH_PATIENCE_MS, current.soundCame.signal);
    if (signal.aborted) return;
    let outcome = current.wav ? await playWav(current.wav, { signal, onPace }) : "failed";
    if (outcome === "failed") outcome = await speak(text, { speakerId: speaker.id, emotion, signal, onPace });
    if (signal.aborted) return;

    this.#listener.onOutcome(outcome !== "failed");
    // With no sound the caption is all there is, and it needs as long.
    if (outcome === "failed") await pause(frame.expectedMs - (performance.now() - beganAt), signal);
    if (signal.aborted) return;
    this.#current = null;
    this.#listener.onPlayed(frame.playId);
  }

  /**
   * The gateway has gone on to the next line, so this one must not sound over it.
   * @param {string} playId
   */
  end(playId) {
    if (this.#current?.frame.playId === playId) this.stop();
  }

  /** @param {string} key */
  retract(key) {
    const { frame } = this.#current ?? {};
    if (frame?.line.key !== key) return;
    this.stop();
    this.#listener.onPlayed(frame.playId);
  }

  stop() {
    this.#current?.cut.abort();
    this.#current?.soundCame.abort();
    this.#current = null;
  }
}
