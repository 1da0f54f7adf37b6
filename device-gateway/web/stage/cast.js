// The faces, standing in their groups.

import { HOST_COLOUR, colourFor } from "../shared/colours.js";
import { element } from "../shared/dom.js";
import { Face } from "../shared/face.js";
import { Actor } from "./actor.js";
import { fit, widthInEm } from "./fit.js";
import { arrange } from "./layout.js";
import { quoted, redraw } from "./text.js";
import { t } from "./words.js";

/** @typedef {import("./roster.js").Group} Group */

const CROWDED_FACE_REM = 9.5;
/** As in cast.css. */
const NOTE_SCALE = 0.68;

export class Cast {
  /** @type {Map<string, Actor>} */
  actors = new Map();
  /** The faces are too small to tell the speaker's expression from afar. */
  isCrowded = false;
  #node;
  #onMove;
  /** @type {Map<string, {node: HTMLElement, sign: HTMLElement, list: HTMLElement}>} */
  #platforms = new Map();
  /** @type {{title: string, note: string, names: string[]}[]} What each group's size depends on. */
  #words = [];
  /** Keeps an empty stage from looking broken. */
  #understudy = new Face({ colour: HOST_COLOUR });

  /**
   * @param {HTMLElement} node
   * @param {() => void} onMove The faces have changed places.
   */
  constructor(node, onMove) {
    this.#node = node;
    this.#onMove = onMove;
    this.#understudy.setEmotion("sleepy");
    node.append(this.#understudy.node);
    new ResizeObserver(() => this.#arrange()).observe(node);
  }

  /** @param {Group[]} groups */
  show(groups) {
    const present = new Set(groups.flatMap(({ members }) => members.map(({ id }) => id)));
    for (const [id, actor] of this.actors) {
      if (present.has(id)) continue;
      actor.dispose();
      this.actors.delete(id);
    }
    this.#platforms = new Map([...this.#platforms].filter(([key]) => groups.some((group) => group.key === key)));

    const known = new Set(this.actors.values());
    const platforms = groups.map((group) => this.#platform(group));
    const hasMoved = setChildren(this.#node, groups.length > 0 ? platforms : [this.#understudy.node]);
    const words = groups.map((group) => ({ ...signOf(group), names: group.members.map(({ name }) => name) }));
    const hasNewcomer = [...this.actors.values()].some((actor) => !known.has(actor));
    if (!hasMoved && !hasNewcomer && JSON.stringify(words) === JSON.stringify(this.#words)) return;
    this.#words = words;
    this.#arrange();
  }

  /**
   * Whether no other face stands between it and the bubble. Entrances move a face's box, and not its offset.
   * @param {Actor} actor
   */
  isInFront({ node }) {
    return [...this.actors.values()].every((other) => other.node.offsetTop <= node.offsetTop + node.offsetHeight / 2);
  }

  /** @param {Group} group */
  #platform(group) {
    const { key, place, members } = group;
    let platform = this.#platforms.get(key);
    if (!platform) {
      const [sign, list] = [element("h2"), element("ul")];
      platform = { sign, list, node: element("section", { class: "platform", "data-place": place }, sign, list) };
      this.#platforms.set(key, platform);
    }
    const { title, note } = signOf(group);
    redraw(platform.sign, [title, note], () => [quoted(title), note && element("small", {}, note)]);
    setChildren(platform.list, members.map((member) => this.#actor(member).node));
    return platform.node;
  }

  /** @param {import("../shared/feed.js").Participant} participant */
  #actor(participant) {
    const taken = () => [...this.actors.values()].map(({ colour }) => colour);
    const actor = this.actors.get(participant.id) ?? new Actor(participant, colourFor(participant, taken()));
    this.actors.set(participant.id, actor);
    actor.update(participant);
    return actor;
  }

  #arrange() {
    const rem = parseFloat(getComputedStyle(document.documentElement).fontSize);
    const room = { width: this.#node.clientWidth - 1, height: this.#node.clientHeight, rem };
    const { groups, ...sizes } = arrange(this.#words.map(({ title, note, names }) => ({
      count: names.length,
      nameEm: Math.max(...names.map(widthInEm)),
      signEm: widthInEm(title) + NOTE_SCALE * widthInEm(note),
    })), room);
    for (const [name, size] of Object.entries(sizes)) this.#node.style.setProperty(`--${name}`, `${size}px`);
    this.#node.toggleAttribute("data-nameless", sizes.name === 0);
    groups.forEach(({ width, columns }, index) => {
      const platform = /** @type {HTMLElement} */ (this.#node.children[index]);
      platform.style.setProperty("--width", `${width}px`);
      platform.style.setProperty("--columns", String(columns));
      fit(/** @type {HTMLElement} */ (platform.querySelector("h2 bdi")), this.#words[index].title);
    });
    for (const actor of this.actors.values()) actor.writeName();
    this.isCrowded = sizes.face < Math.min(CROWDED_FACE_REM * rem, room.width / 6);
    this.#node.toggleAttribute("data-crowded", this.isCrowded);
    this.#onMove();
  }
}

/** @param {Group} group */
function signOf({ place, venue }) {
  const title = place === "people" ? t("stage-people") : (venue ?? t("stage-another-venue"));
  return { title, note: { here: t("stage-here"), elsewhere: t("stage-elsewhere"), people: "" }[place] };
}

/**
 * Moves no more than it must, since a node that is moved plays its entrance again.
 * @param {HTMLElement} parent
 * @param {HTMLElement[]} children
 * @returns {boolean} Whether anything changed.
 */
function setChildren(parent, children) {
  const old = [...parent.children];
  if (old.length === children.length && children.every((child, index) => child === old[index])) return false;
  /** @type {Set<Element>} */
  const wanted = new Set(children);
  for (const child of old) if (!wanted.has(child)) child.remove();
  children.forEach((child, index) => {
    if (parent.children[index] !== child) parent.insertBefore(child, parent.children[index] ?? null);
  });
  return true;
}
