// The holder's own line, and the buttons that steer.

import { element, setText } from "../../../../device-gateway/web/shared/dom.js";
import { recall, remember } from "../../../../device-gateway/web/shared/memory.js";
import { t } from "../words.js";

/** @typedef {(control: {action: string} & Record<string, unknown>) => boolean} Steer Returns whether it was done. */

/**
 * @param {import("../talk.js").Talk} talk
 * @param {Steer} steer
 */
export function steeringView(talk, steer) {
  const box = element("input", {
    "aria-label": t("host-page-box"),
    placeholder: t("host-page-box"),
    value: recall("host.typed"),
    enterkeyhint: "send",
  });
  box.addEventListener("input", () => remember("host.typed", box.value));

  /** @param {(text: string) => Parameters<Steer>[0]} control */
  function send(control) {
    if (!box.value.trim()) return box.focus();
    if (!steer(control(box.value.trim()))) return;
    box.value = "";
    remember("host.typed", null);
  }

  /** @param {SubmitEvent} event */
  function onsubmit(event) {
    event.preventDefault();
    send((text) => ({ action: "say", text, name: t("host-page-holder") }));
  }

  const isHeld = () => talk.status.phase === "paused" || talk.status.phase === "resting";
  const go = element("button", { type: "button", onclick: () => steer({ action: isHeld() ? "start" : "stop" }) });
  const skip = element("button", { type: "button", onclick: () => steer({ action: "skip" }) }, t("host-page-skip"));
  const asTopic = () => send((topic) => ({ action: "topic", topic }));
  const node = element("form", { class: "steering", onsubmit },
    element("div", {}, box, element("button", { class: "primary" }, t("host-page-say"))),
    element("div", {}, go, skip, element("button", { type: "button", onclick: asTopic }, t("host-page-as-topic"))));

  function update() {
    setText(go, isHeld() ? t("host-page-go-on") : t("host-page-stop"));
    node.hidden = talk.stoppedBy !== null;
  }
  return { node, update };
}
