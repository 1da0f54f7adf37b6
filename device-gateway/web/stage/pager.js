// Fits a line into its box: as large as it can be, and in pages if it would otherwise be too small to read from afar.

import { element } from "../shared/dom.js";

const SCALES = [1, 0.85, 0.72, 0.62];
const LOOK_MS = 200;
/** However quick the voice has been. */
const LAST_PAGE_MS = 2000;

export class Pager {
  #sheet = element("p", { class: "sheet" });
  #dots = element("p", { class: "pages" });
  node = element("div", { class: "pager" }, this.#sheet, this.#dots);
  #progress = () => 0;
  /** @type {{rows: number, rowsPerPage: number, rowHeight: number} | null} `null` if it all fits at once. */
  #paging = null;
  #page = 0;
  #pageSince = 0;
  #timer = 0;

  constructor() {
    new ResizeObserver(() => this.#fit()).observe(this.node);
  }

  /**
   * @param {Node | string} text
   * @param {() => number} progress How much of it has been heard, from 0 to 1.
   */
  show(text, progress) {
    this.#sheet.replaceChildren(text);
    this.#progress = progress;
    this.#fit();
  }

  /** For a line that is over: how much longer its last page should stay. */
  owedMs() {
    this.#turn();
    return this.#paging ? this.#pageSince + LAST_PAGE_MS - performance.now() : 0;
  }

  #fit() {
    this.#paging = null;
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
    this.#paging = { rows, rowsPerPage, rowHeight };
    this.#page = -1;
    this.#turn();
  }

  #turn() {
    clearTimeout(this.#timer);
    if (!this.#paging) return;
    const { rows, rowsPerPage, rowHeight } = this.#paging;
    const pages = Math.ceil(rows / rowsPerPage);
    // It never turns back, though a voice may prove slower than was thought.
    const page = Math.max(this.#page, Math.min(pages - 1, Math.floor((this.#progress() * rows) / rowsPerPage)));
    if (page < pages - 1) this.#timer = setTimeout(() => this.#turn(), LOOK_MS);
    if (page === this.#page) return;
    this.#page = page;
    this.#pageSince = performance.now();
    this.#sheet.scrollTop = page * rowsPerPage * rowHeight;
    this.#dots.replaceChildren(...Array.from({ length: pages }, (_, n) => element("i", { "data-now": n === page })));
  }
}
