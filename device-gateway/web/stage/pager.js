// Fits a line into its box: as large as it can be, and in pages if it would otherwise be too small to read from afar.

import { element } from "../shared/dom.js";

const SCALES = [1, 0.85, 0.72, 0.62];

export class Pager {
  #sheet = element("p", { class: "sheet" });
  #dots = element("p", { class: "pages" });
  node = element("div", { class: "pager" }, this.#sheet, this.#dots);
  #beganAt = 0;
  #durationMs = 0;
  #timer = 0;

  constructor() {
    new ResizeObserver(() => this.#fit()).observe(this.node);
  }

  /**
   * @param {Node | string} text
   * @param {number} durationMs The pages are turned so as to keep up with a voice that takes this long.
   */
  show(text, durationMs) {
    this.#sheet.replaceChildren(text);
    this.#beganAt = performance.now();
    this.#durationMs = durationMs;
    this.#fit();
  }

  #fit() {
    clearTimeout(this.#timer);
    const room = this.node.clientHeight;
    if (room === 0) return;
    const { style } = this.#sheet;
    style.removeProperty("height");
    this.#dots.replaceChildren();
    for (const scale of SCALES) {
      style.setProperty("--scale", String(scale));
      if (this.#sheet.offsetHeight <= room) return;
    }
    // Pages are set flush left, which may break the lines elsewhere.
    this.#dots.append(element("i"));
    const rowHeight = parseFloat(getComputedStyle(this.#sheet).lineHeight);
    const rows = Math.round(this.#sheet.offsetHeight / rowHeight);
    const rowsPerPage = Math.max(1, Math.floor(room / rowHeight));
    style.setProperty("height", `${rowsPerPage * rowHeight}px`);
    this.#turn(rows, rowsPerPage, rowHeight);
  }

  /**
   * @param {number} rows
   * @param {number} rowsPerPage
   * @param {number} rowHeight
   */
  #turn(rows, rowsPerPage, rowHeight) {
    const pages = Math.ceil(rows / rowsPerPage);
    const pageMs = Math.max(1, (this.#durationMs * rowsPerPage) / rows);
    const elapsed = performance.now() - this.#beganAt;
    const page = Math.min(pages - 1, Math.floor(elapsed / pageMs));
    this.#sheet.scrollTop = page * rowsPerPage * rowHeight;
    this.#dots.replaceChildren(...Array.from({ length: pages }, (_, n) => element("i", { "data-now": n === page })));
    if (page === pages - 1) return;
    this.#timer = setTimeout(() => this.#turn(rows, rowsPerPage, rowHeight), (page + 1) * pageMs - elapsed);
  }
}
