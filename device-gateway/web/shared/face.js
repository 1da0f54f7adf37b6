// An animated Stack-chan. The page links face.css, and gives `node` a width.

import { element, shape } from "./dom.js";

/** @typedef {"neutral" | "happy" | "sad" | "angry" | "sleepy" | "doubt"} Emotion */
/** @typedef {Emotion | "nod" | "shake" | "look"} Reaction */
/** @typedef {"present" | "muted" | "offline"} Presence */

export const COLOURS = ["#5fd6a4", "#62b6ff", "#ffd04f", "#ff8fb1", "#b79cff", "#ff9f5a", "#5fdde0", "#c3e260"];

// One slow clock moves every face in steps, as the firmware does. An endless CSS animation would have the browser
// draw 60 frames a second all day.
const TICK_MS = 125;
const BREATH = [0, 0.8, 1.6, 0.8];
const TICKS_PER_BREATH_STEP = 8;
const MOUTHS = ["wide", "half", "wide", "shut", "half", "wide", "half", "shut", "wide", "shut", "half"];
const GESTURES = {
  nod: ["none", "translateY(5%) scaleY(0.93)", "none", "translateY(4%) scaleY(0.95)", "none"],
  shake: ["none", "translateX(-6%) rotate(-3deg)", "translateX(6%) rotate(3deg)", "translateX(-4%)", "none"],
};

const reducedMotion = matchMedia("(prefers-reduced-motion: reduce)");
/** @type {Set<(tick: number) => void>} */
const living = new Set();
let clock = 0;
let ticks = 0;

function tick() {
  ticks += 1;
  if (!document.hidden) for (const step of living) step(ticks);
}

/**
 * A colour that stays with an id.
 * @param {string} id
 */
export function colourOf(id) {
  let hash = 0;
  for (const letter of id) hash = (hash * 31 + (letter.codePointAt(0) ?? 0)) % 65521;
  return COLOURS[hash % COLOURS.length];
}

export class Face {
  /** Hidden from screen readers. Its `data-` attributes tell its state. */
  node;
  #head;
  #features;
  #nextBlink = ticks + 4 + Math.floor(Math.random() * 32);

  /**
   * @param {{colour?: string, body?: "robot" | "person" | "none"}} [looks]
   *   A body is square. With "none" it is the bare screen, 4:3, as for a phone that is the robot.
   */
  constructor({ colour = COLOURS[0], body = "robot" } = {}) {
    this.#features = drawFeatures(body === "person");
    this.#head = drawHead(body, this.#features);
    this.node = element("div", { class: "face", "aria-hidden": "true", "data-body": body }, drawBase(body), this.#head);
    this.setColour(colour);
    this.setEmotion("neutral");
    this.setPresence("present");
    this.setTalking(false);
    if (living.size === 0) clock = setInterval(tick, TICK_MS);
    living.add(this.#step);
  }

  /** @param {string} colour */
  setColour(colour) {
    this.node.style.setProperty("--body", colour);
  }

  /** @param {Emotion | null | undefined} emotion */
  setEmotion(emotion) {
    this.#set("emotion", emotion ?? "neutral");
  }

  /** @param {Presence} presence */
  setPresence(presence) {
    this.#set("presence", presence);
  }

  /** @param {boolean} isTalking */
  setTalking(isTalking) {
    this.node.toggleAttribute("data-talking", isTalking);
    this.#set("mouth", isTalking ? "half" : "shut");
  }

  /** @param {boolean} isThinking */
  setThinking(isThinking) {
    this.node.toggleAttribute("data-thinking", isThinking);
  }

  /**
   * Turns the head. (0, 0) is straight ahead.
   * @param {number} x From -1, the viewer's left, to 1.
   * @param {number} [y] From -1, up, to 1.
   */
  look(x, y = 0) {
    const clamp = (/** @type {number} */ value) => Math.max(-1, Math.min(1, value)).toFixed(2);
    this.node.style.setProperty("--look-x", clamp(x));
    this.node.style.setProperty("--look-y", clamp(y));
  }

  /**
   * Nods, shakes its head, or takes on an emotion. For "look" the caller knows the direction, and calls `look`.
   * @param {Reaction} reaction
   */
  react(reaction) {
    if (reaction === "look") return;
    if (reaction !== "nod" && reaction !== "shake") return this.setEmotion(reaction);
    if (reducedMotion.matches) return;
    const keyframes = GESTURES[reaction].map((transform) => ({ transform, easing: "ease-in-out" }));
    for (const earlier of this.#head.getAnimations()) earlier.cancel();
    this.#head.animate(keyframes, { id: reaction, duration: 800, delay: Math.random() * 300 });
  }

  /** Takes it off the page and the clock. */
  dispose() {
    this.node.remove();
    living.delete(this.#step);
    if (living.size === 0) clearInterval(clock);
  }

  /** @param {number} tick */
  #step = (tick) => {
    const isStill = reducedMotion.matches || this.node.dataset.presence === "offline";
    const isBlinking = tick >= this.#nextBlink;
    if (isBlinking) this.#nextBlink = tick + (Math.random() < 0.15 ? 2 : 20 + Math.floor(Math.random() * 28));
    this.node.toggleAttribute("data-blinking", isBlinking && !isStill);
    if (isStill) return;
    if (this.node.hasAttribute("data-talking")) this.#set("mouth", MOUTHS[tick % MOUTHS.length]);
    if (tick % TICKS_PER_BREATH_STEP !== 0) return;
    const breath = BREATH[(tick / TICKS_PER_BREATH_STEP) % BREATH.length];
    this.#features.setAttribute("transform", `translate(0 ${breath})`);
  };

  /**
   * @param {string} name
   * @param {string} value
   */
  #set(name, value) {
    if (this.node.dataset[name] !== value) this.node.dataset[name] = value;
  }
}

/** @type {(name: string, x: number, y: number, width: number, height: number, rx: number) => SVGElement} */
const box = (name, x, y, width, height, rx) => shape("rect", { class: `face-${name}`, x, y, width, height, rx });
/** @type {(name: string, d: string) => SVGElement} */
const path = (name, d) => shape("path", { class: `face-${name}`, d });
/** @type {(name: string, ...children: SVGElement[]) => SVGElement} */
const group = (name, ...children) => shape("g", { class: `face-${name}` }, ...children);
/** @type {(cx: number, cy: number, r: number) => SVGElement} */
const dot = (cx, cy, r) => shape("circle", { cx, cy, r });

/** @param {"robot" | "person" | "none"} body */
function drawBase(body) {
  if (body === "none") return null;
  const shadow = shape("ellipse", { class: "face-shadow", cx: 100, cy: 190, rx: 72, ry: 8 });
  const parts =
    body === "person"
      ? [path("shoulders", "M48 190q0-48 52-48t52 48z")]
      : [box("neck", 72, 150, 56, 28, 6), box("foot", 46, 172, 48, 18, 8), box("foot", 106, 172, 48, 18, 8)];
  return shape("svg", { viewBox: "0 0 200 200" }, shadow, ...parts);
}

/**
 * @param {"robot" | "person" | "none"} body
 * @param {SVGElement} features
 */
function drawHead(body, features) {
  const gaze = group("gaze", features);
  /** @type {(viewBox: string, ...parts: SVGElement[]) => HTMLElement} */
  const head = (viewBox, ...parts) => element("div", { class: "face-head" }, shape("svg", { viewBox }, ...parts));
  if (body === "none") return head("36 40 128 96", box("screen", 36, 40, 128, 96, 0), gaze);

  const front =
    body === "person"
      ? [box("screen", 32, 28, 136, 120, 58), path("fringe", "M28 88C20 4 180 4 172 88Q160 52 122 46Q60 40 28 88z")]
      : [box("case", 24, 22, 152, 140, 24), box("screen", 34, 33, 132, 108, 15), path("buttons", "M76 151.5h48")];
  const back = body === "person" ? box("hair", 22, 16, 156, 126, 66) : box("back", 27, 15, 146, 142, 24);
  const thought = group("thought", box("cloud", 140, 0, 58, 30, 15), dot(155, 15, 4), dot(169, 15, 4), dot(183, 15, 4));
  return head("0 0 200 200", back, group("front", ...front, gaze), thought);
}

/**
 * Every expression is drawn once, and face.css shows the one that applies.
 * @param {boolean} isPerson On whom a robot's bar of a mouth looks glum.
 */
function drawFeatures(isPerson) {
  return shape(
    "g",
    {},
    group("eyes", dot(70, 78, 8.5), dot(130, 78, 8.5)),
    path("lids-sad", "M58 66h24v4l-24 11zM142 66h-24v4l24 11z"),
    path("lids-angry", "M58 66h24v15l-24-11zM142 66h-24v15l24-11z"),
    path("lids-sleepy", "M58 66h24v13h-24zM118 66h24v13h-24z"),
    path("lids-doubt", "M118 66h24v10h-24z"),
    path("eyes-happy", "M61 82q9-16 18 0M121 82q9-16 18 0"),
    path("eyes-shut", "M62 80h16M122 80h16"),
    path("cheeks", "M53 97h9M138 97h9"),
    path("tear", "M137 91q8 11 0 13q-8-2 0-13z"),
    path("vein", "M139 54q5 0 5-5M149 49q0 5 5 5M154 59q-5 0-5 5M144 64q0-5-5-5"),
    path("snore", "M134 58h7l-7 8h7M145 48h9l-9 10h9"),
    path("query", "M143 54c0-8 12-8 11 0c-1 4-5 3-5 8M149 68v.1"),
    path("mouth", isPerson ? "M88 109q12 7 24 0" : "M81 108h38"),
    path("mouth-happy", "M82 105q18 12 36 0"),
    path("mouth-sad", "M86 112q14-9 28 0"),
    path("mouth-doubt", "M87 111l26-5"),
    path("mouth-muted", "M92 101l16 14M108 101l-16 14"),
    box("mouth-half", 83, 102, 34, 13, 4),
    box("mouth-wide", 87, 97, 26, 24, 6),
  );
}
