// The stop button. It only ever silences, so that a second, nervous tap cannot undo the first.

import { command } from "../shared/api.js";
import { pause } from "../shared/pause.js";
import { perform } from "./commands.js";
import { button, icon } from "./controls.js";
import { refresh } from "./refresh.js";
import { change, state } from "./state.js";
import { h } from "./view.js";
import { t } from "./words.js";

const TIMEOUT_MS = 2000;
const RETRY_MS = 500;

let attempt = new AbortController();

/** Keeps trying until the gateway confirms, or the operator gives up. */
export async function stopVenue() {
  attempt.abort();
  const { signal } = (attempt = new AbortController());
  if (state.stop === "idle") change({ stop: "sending" });
  while (!signal.aborted) {
    try {
      const options = { signal, timeoutMs: TIMEOUT_MS, priority: /** @type {const} */ ("high") };
      await command(state.token ?? "", { command: "silence", on: true }, options);
      change({ stop: "idle", status: state.status && { ...state.status, silenced: true } });
      return refresh();
    } catch {
      if (signal.aborted) return;
      if (state.stop !== "failed") navigator.vibrate?.([300, 100, 300]);
      change({ stop: "failed" });
      await pause(RETRY_MS, signal);
    }
  }
}

function giveUpStop() {
  attempt.abort();
  change({ stop: "idle" });
}

function resume() {
  giveUpStop();
  return perform({ command: "silence", on: false });
}

export function stopButton() {
  const attributes = { type: "button", "aria-keyshortcuts": "Alt+S", "data-state": state.stop, onclick: stopVenue };
  return h("button.stop", attributes,
    icon("stop"),
    state.stop === "sending" ? t("console-stopping") : t("console-stop-everything"),
    h("kbd", { "aria-hidden": "true" }, "Alt+S"));
}

export function stopBanner() {
  if (state.stop === "failed") {
    return h("div.banner.alarm", { key: "failed", role: "alert" },
      h("div.grow", {},
        h("strong", {}, t("console-stop-failed")),
        h("p", {}, t("console-stop-failed-advice"))),
      button(t("console-give-up"), giveUpStop));
  }
  return state.status?.silenced && h("div.banner.silenced", { key: "silenced", role: "alert" },
    h("div.grow", {},
      h("strong", {}, t("console-venue-silenced")),
      h("p", {}, t("console-venue-silenced-hint")),
      state.status.conversations.some(({ venues }) => venues.length > 0) &&
        h("p", {}, t("console-others-not-silenced")),
      state.status.devices.some(({ settings }) => settings.way?.kind.startsWith("aiStackchan")) &&
        h("p", {}, t("console-finishes-its-line"))),
    button(t("console-resume"), resume, { icon: "play", look: "primary" }));
}
