// Makes a name or a title fit its box. Nobody can scroll a monitor across a hall.

const SCALES = [1, 0.85, 0.72, 0.6, 0.5];
const SMALLEST_PX = 9;

/**
 * Shrinks and wraps it. What is still too long loses its middle, since names most often differ at their ends.
 * @param {HTMLElement} node Its style limits its height, and multiplies its font's size by --fit.
 * @param {string} text
 */
export function fit(node, text) {
  const fits = () => node.scrollHeight <= node.clientHeight + 1 && node.scrollWidth <= node.clientWidth + 1;
  node.textContent = text;
  node.removeAttribute("title");
  node.style.setProperty("--fit", "1");
  const fullPx = parseFloat(getComputedStyle(node).fontSize);
  for (const scale of SCALES.filter((scale) => scale === 1 || scale * fullPx >= SMALLEST_PX)) {
    node.style.setProperty("--fit", String(scale));
    if (fits()) return;
  }
  node.title = text;
  const letters = [...text];
  for (let kept = Math.floor(letters.length * 0.4); kept > 0 && !fits(); kept = Math.floor(kept * 0.8)) {
    node.textContent = `${letters.slice(0, kept).join("")}…${letters.slice(-kept).join("")}`;
  }
}

/**
 * About how many times its font's size a text is wide, in bold.
 * @param {string} text
 */
export function widthInEm(text) {
  return [...text].reduce((total, letter) => total + (letter <= "\u024f" ? 0.64 : 1), 0);
}
