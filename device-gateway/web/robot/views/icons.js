// Drawn here, since emoji differ from phone to phone.

import { shape } from "../../shared/dom.js";

const SPEAKER = "M4 9.5h3.5l4.5-4v13l-4.5-4h-3.5z";
const PATHS = {
  back: "M15 5l-7 7 7 7",
  next: "M9 5l7 7-7 7",
  question:
    "M7 3h10a4 4 0 0 1 4 4v7a4 4 0 0 1-4 4h-6l-4 4v-4a4 4 0 0 1-4-4v-7a4 4 0 0 1 4-4z" +
    "M9.7 8.5c0-3 4.8-3 4.6 0c-.1 1.6-2.3 1.4-2.3 3.2M12 14.7v.1",
  sparkle: "M10 4q1 7 8 8q-7 1-8 8q-1-7-7-8q6-1 7-8zM19 3v4M17 5h4",
  keyboard:
    "M4 6h16a2 2 0 0 1 2 2v9a2 2 0 0 1-2 2h-16a2 2 0 0 1-2-2v-9a2 2 0 0 1 2-2z" +
    "M7 10.5h.1M12 10.5h.1M17 10.5h.1M8 15h8",
  shuffle: "M20 12a8 8 0 1 1-3-6.2M18 2v4.5h-4.5",
  hand:
    "M8 14v-8.5a1.5 1.5 0 0 1 3 0v-1.5a1.5 1.5 0 0 1 3 0v1.5a1.5 1.5 0 0 1 3 0v2.5a1.5 1.5 0 0 1 3 0v7" +
    "a6.5 6.5 0 0 1-12 3.5l-3.5-5.5c-1-2 1.5-3 3.5 1M11 6v5M14 6v5M17 8v3",
  microphone: "M9 6a3 3 0 0 1 6 0v5a3 3 0 0 1-6 0zM6 11a6 6 0 0 0 12 0M12 17v4",
  shake: "M10.5 4l6 1.2l-3 14.8l-6-1.2zM5 8l-2 4l1 4M19 16l2-4l-1-4",
  soundOn: `${SPEAKER}M15.5 9q2.5 3 0 6M18.5 6q5 6 0 12`,
  soundOff: `${SPEAKER}M16 9.5l5 5M21 9.5l-5 5`,
};

/** @param {keyof typeof PATHS} name */
export function icon(name) {
  const attributes = { class: "icon", "data-icon": name, viewBox: "0 0 24 24", "aria-hidden": "true" };
  return shape("svg", attributes, shape("path", { d: PATHS[name] }));
}
