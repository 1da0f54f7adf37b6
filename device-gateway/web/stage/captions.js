// Draws the script: the speech bubble, the line under it, and the same words for screen readers.

import { HOST_COLOUR, PERSON_COLOUR } from "../shared/colours.js";
import { element } from "../shared/dom.js";
import { Face } from "../shared/face.js";
import { language } from "../shared/language.js";
import { centreOf } from "./acting.js";
import { Pager } from "./pager.js";
import { Pointer } from "./pointer.js";
import { progressOf } from "./script.js";
import { seal } from "./seal.js";
import { quoted, redraw } from "./text.js";
import { t } from "./words.js";

/** @typedef {import("./script.js").Entry} Entry */

const ANNOUNCED_LINES = 3;

export class Captions {
  #bubble;
  #aside;
  #log;
  #byline = element("p", { class: "byline" });
  #pager = new Pager();
  #pointer = new Pointer();
  #holdTimer = 0;
  #onChange;
  /** @type {Entry | null} */
  #shown = null;
  /** @type {Face | null} */
  #portrait = null;
  /** @type {Map<string, HTMLElement>} */
  #logged = new Map();

  /**
   * @param {{bubble: HTMLElement, aside: HTMLElement, log: HTMLElement}} nodes
   * @param {() => void} onChange A last page has been up for long enough.
   */
  constructor({ bubble, aside, log }, onChange) {
    this.#onChange = onChange;
    document.body.append(this.#pointer.node);
    this.#bubble = bubble;
    this.#aside = aside;
    this.#log = log;
    bubble.append(this.#byline, this.#pager.node);
  }

  /**
   * @param {Pick<import("./script.js").Script, "main" | "aside" | "entries" | "isSounding">} script
   * @param {import("./cast.js").Cast} cast
   */
  show({ main, aside: usualAside, entries, isSounding }, cast) {
    const held = this.#holdLastPage(main, entries);
    const aside = held ? main : usualAside;
    this.#showBubble(held ?? main, cast);
    this.#portrait?.setTalking(isSounding && !held);
    this.#aside.dataset.kind = aside?.line.speaker.kind ?? "";
    redraw(this.#aside, [aside?.line.key, language()], () =>
      aside ? asideOf(aside.line) : [],
    );
    this.#announce(entries.slice(-ANNOUNCED_LINES));
  }

  /**
   * Returns the line that stays in the bubble a little longer, if a quick voice has outrun its pages.
   * @param {Entry | null} next
   * @param {Entry[]} entries
   */
  #holdLastPage(next, entries) {
    clearTimeout(this.#holdTimer);
    const shown = this.#shown;
    if (!shown || shown === next || shown.isCut !== false || !entries.includes(shown)) return null;
    const owedMs = this.#pager.owedMs();
    if (owedMs <= 0) return null;
    this.#holdTimer = setTimeout(this.#onChange, owedMs);
    return shown;
  }

  /**
   * @param {Entry | null} entry
   * @param {import("./cast.js").Cast} cast
   */
  #showBubble(entry, cast) {
    const isNew = entry !== this.#shown;
    this.#shown = entry;
    this.#bubble.hidden = !entry;
    if (isNew || !cast.isCrowded) {
      this.#portrait?.dispose();
      this.#portrait = null;
    }
    redraw(this.#byline, [entry?.line.key, language()], () => (entry ? bylineOf(entry.line) : []));
    this.#pointer.hide();
    if (!entry) return this.#pager.show("", () => 0);

    const { speaker, text, emotion } = entry.line;
    const actor = cast.actors.get(speaker.id);
    const colour = actor?.colour ?? (speaker.kind === "host" ? HOST_COLOUR : PERSON_COLOUR);
    this.#bubble.dataset.kind = speaker.kind;
    this.#bubble.style.setProperty("--colour", colour);
    if (cast.isCrowded && actor && !this.#portrait) {
      this.#portrait = new Face({ colour, body: speaker.kind === "person" ? "person" : "robot" });
      this.#portrait.setEmotion(emotion);
      this.#bubble.prepend(this.#portrait.node);
    }
    if (isNew) this.#pager.show(quoted(text), () => progressOf(entry));

    const isPointedAt = this.#placeByline(actor ? centreOf(actor.node).x : null) && actor && cast.isInFront(actor);
    this.#byline.toggleAttribute("data-tail", Boolean(isPointedAt));
    const tag = this.#byline.firstElementChild?.getBoundingClientRect();
    if (actor && tag && !isPointedAt) this.#pointer.show(tag, actor.node.getBoundingClientRect(), actor.nameBox, colour);
  }

  /**
   * The name tag is the bubble's tail: it stands under the speaker. Returns whether it gets that far.
   * @param {number | null} speakerX
   */
  #placeByline(speakerX) {
    const bubble = this.#bubble.getBoundingClientRect();
    const margin = this.#byline.offsetHeight / 2;
    const halfName = (this.#byline.firstElementChild?.clientWidth ?? 0) / 2;
    const x = (speakerX ?? 0) - bubble.left;
    const left = Math.max(margin, Math.min(x - halfName, bubble.width - margin - this.#byline.offsetWidth));
    this.#byline.style.setProperty("left", `${left}px`);
    this.#byline.style.setProperty("--tail", `${halfName}px`);
    return speakerX !== null && Math.abs(left + halfName - x) < 2 * margin;
  }

  /**
   * Each line is added once, however it moves between the bubble and the line under it.
   * @param {Entry[]} entries
   */
  #announce(entries) {
    for (const [key, node] of this.#logged) {
      if (entries.some(({ line }) => line.key === key)) continue;
      node.remove();
      this.#logged.delete(key);
    }
    for (const { line } of entries) {
      if (this.#logged.has(line.key)) continue;
      const node = element("p", {}, quoted(nameOf(line.speaker)), ": ", quoted(line.text));
      this.#logged.set(line.key, node);
      this.#log.append(node);
    }
  }
}

/** @param {import("../shared/feed.js").Speaker} speaker */
function nameOf({ kind, name }) {
  return kind === "host" ? t("stage-system-voice") : name;
}

/** @param {import("../shared/feed.js").Line} line */
function asideOf({ speaker, text, signed }) {
  return [quoted(nameOf(speaker), "who"), signed === "wrong" && seal(signed), quoted(text)];
}

/** @param {import("../shared/feed.js").Line} line */
function bylineOf({ speaker, targets, signed }) {
  const addressees = targets.map((target) => nameOf(target)).join(", ");
  const to = addressees && element("span", { class: "to" }, "→ ", quoted(addressees));
  return [quoted(nameOf(speaker), "who"), to, speaker.kind === "agent" && seal(signed)];
}
