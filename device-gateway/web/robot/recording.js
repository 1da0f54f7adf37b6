// Records the microphone as a WAV file, which every transcription service reads.

const RATE = 16_000;
export const LONGEST_SECONDS = 30;

/**
 * Rejects if there is no microphone, or the visitor does not allow it.
 * @returns {Promise<{stop: () => void, wav: Promise<string>}>} `wav` is in base64, and comes after `stop`.
 */
export async function record() {
  const stream = await navigator.mediaDevices.getUserMedia({ audio: true });
  const recorder = new MediaRecorder(stream);
  /** @type {Promise<Blob>} */
  const recorded = new Promise((resolve) => (recorder.ondataavailable = ({ data }) => resolve(data)));
  recorder.onstop = () => stream.getTracks().forEach((track) => track.stop());
  recorder.start();
  return { stop: () => recorder.stop(), wav: recorded.then(samplesOf).then(wavOf).then(base64Of) };
}

/** @param {Blob} recorded */
async function samplesOf(recorded) {
  const sound = await new OfflineAudioContext(1, 1, RATE).decodeAudioData(await recorded.arrayBuffer());
  return sound.getChannelData(0).subarray(0, (LONGEST_SECONDS + 1) * RATE);
}

/** @param {Float32Array} samples */
function wavOf(samples) {
  const pcm = Int16Array.from(samples, (sample) => Math.max(-1, Math.min(1, sample)) * 0x7fff);
  return new Blob([
    "RIFF", Uint32Array.of(36 + pcm.byteLength), "WAVE",
    // Plain samples, one channel, and 16 bits for each.
    "fmt ", Uint32Array.of(16), Uint16Array.of(1, 1), Uint32Array.of(RATE, RATE * 2), Uint16Array.of(2, 16),
    "data", Uint32Array.of(pcm.byteLength), pcm,
  ]);
}

/**
 * @param {Blob} file
 * @returns {Promise<string>}
 */
function base64Of(file) {
  const reader = new FileReader();
  reader.readAsDataURL(file);
  return new Promise((resolve) => (reader.onload = () => resolve(String(reader.result).split(",")[1])));
}
