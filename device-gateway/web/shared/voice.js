// Makes a line heard, by the browser's speech or from a WAV file. Every promise here settles, and none rejects.

import { languageOf } from "./language.js";

/** @typedef {"heard" | "cut" | "failed"} Outcome "failed": there was no sound, or it broke off. */
/** @typedef {(said: number, restMs: number) => void} OnPace `said` is the part that has been heard, from 0 to 1. */

const START_PATIENCE_MS = 2500;
const END_PATIENCE_MS = 1500;
// Chrome's network voices fall silent after some 15 s of one utterance.
const UTTERANCE_MS = 10_000;
const PITCHES = [1.25, 1.6, 0.95, 1.8, 1.4, 0.75, 1.1];
/** @type {Partial<Record<import("./face.js").Emotion, number>>} */
const RATES = { happy: 1.12, angry: 1.15, sad: 0.95, sleepy: 0.9 };
const REMEMBERED_SPEAKERS = 256;
// Apple's systems list sound effects among their voices.
const NOVELTY = /^(Albert|Bad News|Bahh|Bells|Boing|Bubbles|Cellos|Good News|Jester|Organ|Superstar|Whisper|Wobble)\b/;
const SILENCE = "UklGRiwAAABXQVZFZm10IBAAAAABAAEAQB8AAIA+AAACABAAZGF0YQgAAAAAAAAAAAAAAA==";

// Safari lets only an element that a tap has started play again unasked, so there is just one.
const player = new Audio();
/** @type {SpeechSynthesis | undefined} */
const synthesis = globalThis.speechSynthesis;
/** @type {Map<string, number>} */
const speakerNumbers = new Map();
let nextSpeakerNumber = 0;
let playing = new AbortController();

// Chrome loads its voices only once it has been asked for them.
synthesis?.getVoices();

/**
 * Call it from a tap or a key press, after which browsers let a page make sound.
 * @returns {Promise<boolean>} Whether sound is allowed. A kiosk may allow it with no tap.
 */
export async function unlockSound() {
  synthesis?.speak(new SpeechSynthesisUtterance(""));
  let isAllowed = true;
  await play(SILENCE, { onRefusal: (error) => (isAllowed = error.name !== "NotAllowedError") });
  return isAllowed;
}

/**
 * How long a text takes to say, by the gateway's own rule.
 * @param {string} text
 */
export function estimateMs(text) {
  let total = 300;
  for (const letter of text) {
    total += /\d/.test(letter) ? 200 : letter <= "\x7f" ? 65 : /\p{Script=Han}/u.test(letter) ? 260 : 140;
  }
  return total;
}

/**
 * Says a text with the browser's speech, in a voice and pitch that stay with `speakerId`.
 * @param {string} text
 * @param {{speakerId: string, emotion?: import("./face.js").Emotion | null, signal?: AbortSignal,
 *   onPace?: OnPace}} options
 * @returns {Promise<Outcome>}
 */
export async function speak(text, { speakerId, emotion, signal, onPace }) {
  if (!synthesis) return "failed";
  const language = languageOf(text);
  const voices = voicesFor(language);
  const number = numberOf(speakerId);
  synthesis.cancel();
  let saidLength = 0;
  for (const part of utterancesOf(text)) {
    const utterance = new SpeechSynthesisUtterance(part);
    // Android goes by `lang` alone, and may speak though it lists no voices.
    const voice = voices[number % voices.length];
    utterance.lang = voice?.lang.replace("_", "-") ?? (language === "ja" ? "ja-JP" : "en-US");
    if (voice) utterance.voice = voice;
    utterance.pitch = PITCHES[number % PITCHES.length];
    utterance.rate = RATES[emotion ?? "neutral"] ?? 1.05;
    const outcome = await utter(synthesis, utterance, signal, (index) => {
      const at = saidLength + index;
      onPace?.(at / text.length, estimateMs(text.slice(at)) / utterance.rate);
    });
    if (outcome !== "heard") return outcome;
    saidLength += part.length;
  }
  return "heard";
}

/**
 * Cuts any WAV that is still playing.
 * @param {string} wav In base64.
 * @param {{signal?: AbortSignal, onPace?: OnPace}} [options]
 * @returns {Promise<Outcome>}
 */
export function playWav(wav, { signal, onPace } = {}) {
  return play(wav, { signal, onPace });
}

/**
 * @param {string} wav
 * @param {{signal?: AbortSignal, onPace?: OnPace, onRefusal?: (error: Error) => void}} options
 */
function play(wav, { signal, onPace, onRefusal }) {
  return attempt(signal, (settle, allow) => {
    const bytes = Uint8Array.from(atob(wav), (letter) => letter.charCodeAt(0));
    const url = URL.createObjectURL(new Blob([bytes], { type: "audio/wav" }));
    playing.abort();
    playing = new AbortController();
    playing.signal.onabort = () => settle("cut");
    player.onplaying = () => {
      const lengthMs = Math.min(player.duration, 600) * 1000;
      allow(lengthMs + END_PATIENCE_MS, "heard");
      onPace?.(0, lengthMs);
    };
    player.onended = () => settle("heard");
    player.onerror = () => settle("failed");
    player.src = url;
    player.play().catch((error) => {
      onRefusal?.(error);
      settle("failed");
    });
    return () => {
      player.onplaying = player.onended = player.onerror = null;
      player.pause();
      URL.revokeObjectURL(url);
    };
  });
}

/**
 * @param {SpeechSynthesis} synthesis
 * @param {SpeechSynthesisUtterance} utterance
 * @param {AbortSignal | undefined} signal
 * @param {(index: number) => void} onReach It has got to this character.
 */
function utter(synthesis, utterance, signal, onReach) {
  return attempt(signal, (settle, allow) => {
    let hasEnded = false;
    // Some browsers never fire `end`. This gives up before the gateway would.
    utterance.onstart = () => {
      allow(estimateMs(utterance.text) * 1.4 + END_PATIENCE_MS, "heard");
      onReach(0);
    };
    utterance.onboundary = ({ charIndex }) => onReach(charIndex);
    utterance.onerror = () => settle("failed");
    utterance.onend = () => {
      hasEnded = true;
      settle("heard");
    };
    synthesis.speak(utterance);
    return () => {
      utterance.onstart = utterance.onboundary = utterance.onerror = utterance.onend = null;
      if (!hasEnded) synthesis.cancel();
    };
  });
}

/**
 * Runs one sound to its outcome, whatever the browser does or leaves undone.
 * @param {AbortSignal | undefined} signal
 * @param {(settle: (outcome: Outcome) => void, allow: (ms: number, then: Outcome) => void) => () => void} start
 *   `allow` sets a new deadline. It returns how to clean up.
 * @returns {Promise<Outcome>}
 */
function attempt(signal, start) {
  return new Promise((resolve) => {
    if (signal?.aborted) return resolve("cut");
    let timer = 0;
    let cleanUp = () => {};
    const cut = () => settle("cut");
    /** @param {Outcome} outcome */
    function settle(outcome) {
      clearTimeout(timer);
      signal?.removeEventListener("abort", cut);
      cleanUp();
      cleanUp = () => {};
      resolve(outcome);
    }
    /** @type {(ms: number, then: Outcome) => void} */
    const allow = (ms, then) => {
      clearTimeout(timer);
      timer = setTimeout(settle, ms, then);
    };
    signal?.addEventListener("abort", cut);
    allow(START_PATIENCE_MS, "failed");
    try {
      cleanUp = start(settle, allow);
    } catch {
      settle("failed");
    }
  });
}

/**
 * The system's own voices if it has any, since a booth may have no Internet.
 * @param {import("./language.js").Language} language
 */
function voicesFor(language) {
  const installed = synthesis?.getVoices() ?? [];
  const all = installed.filter(({ lang, name }) => lang.startsWith(language) && !NOVELTY.test(name));
  const local = all.filter((voice) => voice.localService);
  return local.length > 0 ? local : all;
}

/**
 * Numbers speakers as they come, since a hash would give two of four robots one pitch more often than not.
 * @param {string} speakerId
 */
function numberOf(speakerId) {
  const number = speakerNumbers.get(speakerId) ?? nextSpeakerNumber++;
  speakerNumbers.delete(speakerId);
  speakerNumbers.set(speakerId, number);
  if (speakerNumbers.size > REMEMBERED_SPEAKERS) speakerNumbers.delete([...speakerNumbers.keys()][0]);
  return number;
}

/**
 * Splits a long text at its punctuation.
 * @param {string} text
 */
function utterancesOf(text) {
  /** @type {string[]} */
  const parts = [];
  for (const clause of text.match(/.+?(?:[。！？、]+|[.!?,;]+\s+|$)/gsu) ?? []) {
    const last = parts.length - 1;
    if (last >= 0 && estimateMs(parts[last] + clause) <= UTTERANCE_MS) parts[last] += clause;
    else parts.push(clause);
  }
  return parts;
}
