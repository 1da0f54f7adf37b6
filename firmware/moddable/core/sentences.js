/** Each `say` begins with a pause, so anything shorter is said with its neighbour. */
const SHORTEST_MS = 1000;
/** A sentence that has run this long is cut at its next comma or space. */
const LONGEST_MS = 8000;

/** Up to the next place where a voice may pause. The full stop in `3.14` is not one. */
const PHRASE = /[^。！？!?、，\s]*[。！？!?、，]*[」』）”)"']*\s*/g;
const SENTENCE_END = /[。！？!?\n]|\.[”)"']*\s/;

/**
 * Cuts a line into what is said in one go. A cancel takes effect between these.
 * @param {string} line
 * @returns {{text: string, ms: number}[]}
 */
export function sentences(line) {
  const pieces = [];
  let [text, ms] = ["", 0];
  for (const phrase of line.match(PHRASE) ?? []) {
    text += phrase;
    ms += spokenMs(phrase);
    if (ms >= (SENTENCE_END.test(phrase) ? SHORTEST_MS : LONGEST_MS)) {
      pieces.push({ text, ms });
      [text, ms] = ["", 0];
    }
  }
  const last = ms < SHORTEST_MS ? pieces.pop() : undefined;
  pieces.push(last ? { text: last.text + text, ms: last.ms + ms } : { text, ms });
  return pieces.map((piece) => ({ text: piece.text.trim(), ms: piece.ms })).filter((piece) => piece.text);
}

/**
 * By the gateway's own rates.
 * @param {string} text
 */
function spokenMs(text) {
  let ms = 0;
  for (const character of text) {
    if (character >= "0" && character <= "9") ms += 200;
    else if (character <= "~") ms += 65;
    else ms += character >= "\u4e00" && character <= "\u9fff" ? 260 : 140;
  }
  return ms;
}
